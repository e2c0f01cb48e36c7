"""Models that cannot be had, or must not be loaded. Only a server of the test's own is asked."""

import json
import shutil
import sys
import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import torch
import transformers
from huggingface_hub import constants

from likelier import Corrector, LikelierError, ModelError
from likelier.spelling.engines.neural import hub

SIZES = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}


def saved(folder, kind, words=()):
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    transformers.BertTokenizer({word: i for i, word in enumerate(vocabulary)}).save_pretrained(
        folder
    )
    kind(transformers.BertConfig(vocab_size=len(vocabulary), **SIZES)).save_pretrained(folder)
    return folder


def test_a_folder_is_a_model(tmp_path):
    plain = Corrector.train(["the zorblat was open"] * 5)
    folder = saved(tmp_path, transformers.BertForMaskedLM, ["the", "zorblat", "was", "open"])
    neural = plain.with_neural(folder)
    assert str(folder) in repr(neural)
    assert neural.fix("the zorblat was open") == "the zorblat was open"


def test_a_model_of_another_kind_or_language_is_refused(en, tmp_path):
    with pytest.raises(ModelError, match="no masked language model"):
        en.with_neural(saved(tmp_path / "a", transformers.BertForSequenceClassification))
    foreign = saved(tmp_path / "b", transformers.BertForMaskedLM, ["und"])
    for corrector in en, Corrector.load("zh"):
        with pytest.raises(ModelError, match="does not know this language"):
            corrector.with_neural(foreign)


def test_pickled_weights_are_never_loaded(en, tmp_path):
    folder = saved(tmp_path, transformers.BertForMaskedLM)
    (folder / "model.safetensors").unlink()
    torch.save({}, folder / "pytorch_model.bin")
    with pytest.raises(ModelError, match=r"no model\.safetensors"):
        en.with_neural(folder)


def test_a_model_s_own_code_never_runs(en, tmp_path):
    folder = saved(tmp_path, transformers.BertForMaskedLM)
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()\n")
    mapped = {"AutoConfig": "own.Config", "AutoModelForMaskedLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": mapped}))
    with pytest.raises(ModelError, match="no masked language model"):
        en.with_neural(folder)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", [hub.ENGLISH, hub.CHINESE])
def test_no_folder_stands_in_for_a_default(scratch_folder, tmp_path, monkeypatch, name):
    saved(tmp_path / name, transformers.BertForMaskedLM, ["planted"])
    real = saved(tmp_path / "real", transformers.BertForMaskedLM, ["real"])
    monkeypatch.setattr(hub, "_downloaded", {name: real}.get)
    assert "real" in hub.load(hub.absolute_name(name))[1].get_vocab()
    assert "planted" in hub.load(hub.absolute_name(f"./{name}"))[1].get_vocab()


@pytest.mark.parametrize("path", ["{}/private.txt", "../../private.txt", "../private.txt", "link"])
def test_a_model_s_settings_name_no_file_outside_it(tmp_path, monkeypatch, path):
    folder = saved(tmp_path / "project/model", transformers.BertForMaskedLM)
    monkeypatch.chdir(folder.parent)
    (tmp_path / "private.txt").write_text("secret\n")
    (folder.parent / "link").symlink_to(tmp_path / "private.txt")
    file, path = folder / "tokenizer_config.json", path.format(tmp_path)
    settings = json.loads(file.read_text())
    file.write_text(json.dumps(settings | {"name_or_path": path, "note": ["/", "..", "x" * 999]}))
    hub.load(str(folder))
    file.write_text(json.dumps(settings | {"vocab": path}))
    with pytest.raises(ModelError, match="outside its folder"):
        hub.load(str(folder))


class Unknown(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404)
        self.send_header("X-Error-Code", "RepoNotFound")
        self.end_headers()


def test_a_wrong_name_and_no_network_name_their_causes(en, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Unknown) as server:
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name in "nobody/nothing", "./no/such/folder":
            with pytest.raises(LikelierError, match="neither a folder nor a model on the hub"):
                en.with_neural(name)
        server.shutdown()
    with pytest.raises(LikelierError, match="Cannot download nobody/nothing"):
        en.with_neural("nobody/nothing")


def hub_of(folder, asked):
    """A handler that serves one folder as every model of the hub."""
    commit, files = "1" * 40, {path.name: path.read_bytes() for path in folder.iterdir()}
    hashes = {name: sha1(data).hexdigest() for name, data in files.items()}

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(name := self.path.partition("?")[0].rpartition("/")[2])
            tree = [
                {"type": "file", "path": n, "size": len(files[n]), "oid": hashes[n]} for n in files
            ]
            about = tree if "/tree/" in self.path else {"id": "some/model", "sha": commit}
            body = files.get(name) or json.dumps(about).encode()
            self.send_response(200)
            self.send_header("X-Repo-Commit", commit)
            self.send_header("ETag", hashes.get(name, commit))
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        do_HEAD = do_GET

    return Hub


@pytest.mark.parametrize("has_list", [True, False], ids=["interrupted", "by another program"])
@pytest.mark.parametrize("lost", ["model.safetensors", "tokenizer_config.json"])
def test_a_partial_download_is_completed(tmp_path, monkeypatch, has_list, lost):
    asked, cache = [], tmp_path / "cache"
    handler = hub_of(saved(tmp_path / "model", transformers.BertForMaskedLM), asked)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cache))
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        files = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        shutil.copytree(hub._downloaded("some/model").parents[1], copy := cache / "models--a--b")
        (file,) = copy.rglob(lost)
        file.unlink()
        if not has_list:
            shutil.rmtree(copy / "trees")
        hub.load("a/b")
        assert file.exists()
        asked.clear()
        hub.load("a/b")
        server.shutdown()
    assert asked == []


@pytest.mark.parametrize("options", [("--neural-model", "other"), ("--model", "zh")])
def test_a_missing_extra_gives_one_line(likelier, monkeypatch, options):
    monkeypatch.setitem(sys.modules, "transformers", None)
    result = likelier("fix", *options, stdin="teh")
    assert result.exit_code == 2
    assert result.stderr.count("\n") == 1 and "pip install '.[neural]'" in result.stderr
