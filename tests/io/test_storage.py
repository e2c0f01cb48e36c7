import json
from array import array

import numpy as np
import pytest
import safetensors
import safetensors.numpy

from likelier import ModelError
from likelier.io import storage

SETTINGS = {"name": "Größe", "weights": [0.1, None], "nested": {"a": 1}}
TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"]
ARRAYS = {name: np.arange(3, dtype=name) for name in TYPES} | {"empty": np.zeros(0)}
SMALL = storage.dumps("test", {"a": 1}, {"x": array("I", [1, 2, 3]), "y": b"abc"})


@pytest.fixture
def path(tmp_path):
    storage.save(tmp_path / "model", "test", SETTINGS, ARRAYS)
    return tmp_path / "model"


def test_a_round_trip_keeps_settings_values_and_types(path):
    settings, arrays, _ = storage.load(path, "test")
    assert settings == SETTINGS
    assert arrays.keys() == ARRAYS.keys()
    for name, view in arrays.items():
        np.testing.assert_array_equal(np.asarray(view), ARRAYS[name], strict=True)
        assert view.readonly
        assert np.asarray(view).flags.aligned


def test_the_bytes_do_not_depend_on_the_order_of_keys(path):
    settings, arrays = (dict(reversed(part.items())) for part in (SETTINGS, ARRAYS))
    assert storage.dumps("test", settings, arrays) == path.read_bytes()


def test_a_matrix_is_stored_flat_and_a_model_may_have_no_arrays():
    matrix = np.arange(6).reshape(2, 3)
    arrays = {"c": matrix, "fortran": np.asfortranarray(matrix), "strided": np.arange(6)[::2]}
    loaded = storage.loads(storage.dumps("test", {}, arrays), "test").arrays
    assert loaded["c"].tolist() == loaded["fortran"].tolist() == [0, 1, 2, 3, 4, 5]
    assert loaded["strided"].tolist() == [0, 2, 4]
    assert storage.loads(storage.dumps("test", {}, {}), "test") == ({}, {}, 1)


@pytest.mark.parametrize("dtype", ["f2", ">i4", "c8", "U1", "O"])
def test_an_array_that_would_be_misread_is_not_written(dtype):
    with pytest.raises(TypeError, match="'x'"):
        storage.dumps("test", {}, {"x": np.ones(2, dtype)})


def test_safetensors_reads_the_same_arrays(path):
    with safetensors.safe_open(path, "numpy") as file:
        assert json.loads(file.metadata()["settings"]) == SETTINGS
        for name, expected in ARRAYS.items():
            np.testing.assert_array_equal(file.get_tensor(name), expected, strict=True)


def test_a_loaded_model_survives_being_saved_over(path):
    old = storage.load(path, "test")
    storage.save(path, "test", {}, {"f8": old.arrays["f8"][1:]})
    assert old.arrays["f8"].tolist() == [0, 1, 2]
    assert storage.load(path, "test").arrays["f8"].tolist() == [1, 2]


def test_a_failed_save_keeps_the_old_model(path):
    with pytest.raises(TypeError):
        storage.save(path, "test", {"bad": object()}, {})
    assert storage.load(path, "test").settings == SETTINGS


@pytest.mark.parametrize("verify", [True, False])
def test_every_truncation_is_named(verify):
    for size in range(9, len(SMALL)):
        with pytest.raises(ModelError, match="truncated"):
            storage.loads(SMALL[:size], "test", verify=verify)


def test_every_flipped_bit_is_refused():
    for place in range(8 * len(SMALL)):
        damaged = bytearray(SMALL)
        damaged[place // 8] ^= 1 << place % 8
        with pytest.raises(ModelError):
            storage.loads(bytes(damaged), "test")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"word,count\nthe,3\n", "is not a Likelier model"),
        (b"\x80\x04N.", "is not a Likelier model"),
        (safetensors.numpy.save(ARRAYS, {"format": "np"}), "is not a Likelier model"),
        (SMALL.replace(b'"likelier":"1"', b'"likelier":"9"'), "has format 9; .* Upgrade"),
        (SMALL.replace(b'"test"', b'"else"'), "is a else model; a test model is needed"),
        (SMALL + b"more", "is damaged"),
        (SMALL[:-1] + b"!", "is damaged: its checksum"),
    ],
    ids=["empty", "text", "pickle", "foreign", "newer", "kind", "longer", "changed"],
)
def test_each_fault_has_its_message(tmp_path, data, cause):
    (tmp_path / "my.model").write_bytes(data)
    with pytest.raises(ModelError, match=f"my.model {cause}"):
        storage.load(tmp_path / "my.model", "test")


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"[0,12]", b"[1,13]"), (b"[0,12]", b"[12,0]"), (b'"U32"', b'"F16"'), (b"[3]", b"[4]")],
)
def test_a_bad_layout_is_refused_even_without_the_checksum(old, new):
    with pytest.raises(ModelError, match="header is invalid"):
        storage.loads(SMALL.replace(old, new), "test", verify=False)
