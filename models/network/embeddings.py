"""First values for the words' vectors, from a pretrained model that has read far more English."""

from collections.abc import Sequence

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from torch import Tensor
from transformers import AutoTokenizer

MODEL, REVISION = "distilbert/distilroberta-base", "fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b"


def pretrained(spellings: Sequence[str], width: int) -> Tensor:
    """The principal components of the words' vectors, each with a deviation of 1."""
    tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    with safe_open(hf_hub_download(MODEL, "model.safetensors", revision=REVISION), "pt") as file:
        table = file.get_tensor("roberta.embeddings.word_embeddings.weight")
    # A class of rare words stands for its ending, which follows no space.
    texts = [word[1:] if word[1:] and word[0] == "-" else f" {word}" for word in spellings]
    pieces = tokenizer(texts, add_special_tokens=False).input_ids
    vectors = torch.stack([table[row].sum(0) / len(row) ** 0.5 for row in pieces])
    vectors -= vectors.mean(0)
    # Weighted, so that the first components tell the common words apart.
    weighted = vectors * (torch.arange(len(vectors)) + 100.0)[:, None] ** -0.5
    components = vectors @ torch.linalg.eigh(weighted.T @ weighted).eigenvectors.flip(1)[:, :width]
    return components / components.std(0)
