"""A trained network and its vocabulary as the settings and arrays of its file."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from train import SCREEN_ROWS, SHAPES, VECTOR, Network
from vocabulary import Vocabulary

from likelier.spelling.kernel.symbols import file_entries

# Rare words' counts are smoothed by their share of everyday text, as if of so many more tokens.
USUAL_TOKENS = 5_000_000
LEAD_STEPS = 4


def quantised(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row as bytes, and its scale."""
    scales = np.maximum(np.abs(values).max(axis=1), 1e-9) / 127
    return np.rint(values / scales[:, None]).astype(np.int8), scales.astype(np.float32)


def quantised_alike(values: np.ndarray) -> tuple[np.ndarray, float]:
    """All as bytes, with one scale. A few outliers are clipped."""
    scale = float(np.quantile(np.abs(values), 0.99999)) / 127
    return np.rint(values / scale).clip(-127, 127).astype(np.int8), scale


def symbol_arrays(vocabulary: Vocabulary) -> dict[str, Any]:
    arrays = file_entries(vocabulary.spellings) | {"classes": vocabulary.classes}
    return {name: memoryview(values) for name, values in arrays.items()}


def layer_names(network: Network) -> list[str]:
    blocks = [f"{side}.{i}" for i in range(len(network.ups)) for side in ("ups", "downs")]
    return ["first", *blocks, "last"]


def pack(
    network: Network, vocabulary: Vocabulary, counts: np.ndarray
) -> tuple[dict[str, Any], dict[str, Any]]:
    """`counts` are of each entry in the examples."""
    values = {name: value.numpy() for name, value in network.state_dict().items()}
    rows, entries = len(values["lifts"]), len(vocabulary.spellings)
    weights, biases = [], []
    for name in layer_names(network):
        padding = -len(values[f"{name}.bias"]) % 4  # the kernel takes four outputs at a time
        weights.append(np.pad(values[f"{name}.weight"], ((0, padding), (0, 0))))
        biases.append(np.pad(values[f"{name}.bias"], (0, padding)))
    layers = [quantised(layer) for layer in weights]
    vectors, vector_scales = quantised(np.r_[values["vectors"], values["shapes"]])
    screen_inputs, input_scale = quantised_alike(values["screen_inputs"])
    screen_vectors, vector_scale = quantised_alike(values["screen_vectors"])
    priors = np.log((counts + USUAL_TOKENS * vocabulary.usual + 0.1) / counts.sum())
    priors[:rows] = np.where(vocabulary.usual[:rows] > 0, priors[:rows], values["priors"])
    own = np.arange(entries)
    scores = priors + values["screen_lifts"][np.where(own < rows, own, vocabulary.classes)]
    typed, rivals = np.repeat(own, np.diff(vocabulary.rival_starts)), vocabulary.rivals
    leads = scores[rivals >> 16] - (rivals & 0xFF) / 10 - scores[typed]
    spellings = vocabulary.spellings[:rows]
    settings = {
        "layers": [layer.shape[::-1] for layer in weights],
        "screen_rows": SCREEN_ROWS,
        "screen_scales": [input_scale, vector_scale],
    }
    return settings, symbol_arrays(vocabulary) | {
        "spellings": "".join(spellings).encode(),
        "spelling_starts": np.cumsum([0, *map(len, spellings)], dtype=np.uint32),
        "priors": np.rint(-10 * priors).clip(0, 255).astype(np.uint8),
        "rival_starts": vocabulary.rival_starts,
        "rivals": rivals,
        "vectors": vectors.ravel(),
        "vector_scales": vector_scales,
        "lifts": values["lifts"],
        "weights": np.concatenate([layer.ravel() for layer, _ in layers]),
        "scales": np.concatenate([scales for _, scales in layers]),
        "biases": np.concatenate(biases),
        "screen_inputs": screen_inputs.ravel(),
        "screen_vectors": screen_vectors.ravel(),
        "screen_leads": np.rint(LEAD_STEPS * leads).clip(-127, 127).astype(np.int8),
    }


def unpack(
    settings: Mapping[str, Any], stored: Mapping[str, Any], network: Network, words: Sequence[str]
) -> None:
    """Give a network the layers of a file, and the rows of those of its `words` that it has."""
    arrays = {name: torch.tensor(np.asarray(array).tolist()) for name, array in stored.items()}
    values, cell, row = network.state_dict(), 0, 0
    for name, (inputs, outputs) in zip(layer_names(network), settings["layers"], strict=True):
        size = len(values[f"{name}.bias"])
        weights = arrays["weights"][cell : cell + inputs * size].view(size, inputs)
        values[f"{name}.weight"][:] = weights * arrays["scales"][row : row + size, None]
        values[f"{name}.bias"][:] = arrays["biases"][row : row + size]
        cell, row = cell + inputs * outputs, row + outputs
    text = str(stored["spellings"], "utf-8")
    old = {text[a:b] or i: i for i, (a, b) in enumerate(pairwise(stored["spelling_starts"]))}
    pairs = torch.tensor([(i, old[w or i]) for i, w in enumerate(words) if (w or i) in old])
    vectors = arrays["vectors"].view(-1, VECTOR) * arrays["vector_scales"][:, None]
    input_scale, vector_scale = settings["screen_scales"]
    values["shapes"][:] = vectors[-SHAPES:]
    for name, table, rows in (
        ("vectors", vectors[:-SHAPES], len(old)),
        ("lifts", arrays["lifts"], len(old)),
        ("screen_vectors", arrays["screen_vectors"] * vector_scale, len(old)),
        ("screen_inputs", arrays["screen_inputs"] * input_scale, SCREEN_ROWS),
    ):
        here, there = pairs[pairs.amax(1) < rows].T
        values[name].view(rows, -1)[here] = table.view(rows, -1)[there]
