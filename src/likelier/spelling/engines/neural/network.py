"""A pretrained masked language model, asked for the probabilities of tokens in their context."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from threading import Lock
from typing import Any

import numpy as np
import torch
from torch.nn.functional import linear

from likelier.spelling.engines.neural.rows import Answer, Question, Tokens, windows

BATCH = 1024  # tokens in one pass on a CPU; a larger batch is no faster
GPU_BATCH = 32768
KEPT_SPELLINGS = 2**16
_SURROGATE = re.compile("[\ud800-\udfff]")  # stands for an invalid byte, and no tokenizer takes it
_QUOTES = str.maketrans("‘’“”", "''\"\"")  # vocabularies know the plain ones far better


class Network:
    """Threads may share it: they take turns, and torch spreads each pass over the cores."""

    def __init__(self, model: Any, tokenizer: Any, dtype: torch.dtype | None = None) -> None:
        self.device = torch.accelerator.current_accelerator(True) or torch.device("cpu")
        self.mask, self._unknown = tokenizer.mask_token_id, tokenizer.unk_token_id
        self._tokenizer, self._lock = tokenizer, Lock()
        self.spell = lru_cache(KEPT_SPELLINGS)(self._spell)
        framed = tokenizer(tokenizer.mask_token)["input_ids"]
        at = framed.index(self.mask)
        self._opening, self._closing = framed[:at], framed[at + 1 :]
        self._model = model.to(self.device, dtype or _fastest_type(self.device)).eval()
        # The output layer costs as much as all the rest, so it is applied only where it is wanted.
        output = model.get_output_embeddings()
        self._rows = output.weight.detach()
        self._bias = self._rows.new_zeros(len(self._rows)) if output.bias is None else output.bias
        path = next(name for name, module in model.named_modules() if module is output)
        model.set_submodule(path, torch.nn.Identity())

    def _spell(self, text: str) -> Tokens:
        """The tokens of a text. One that reads like a special token is still only text."""
        with self._lock:
            encoded = self._tokenizer(
                _SURROGATE.sub("\ufffd", text).translate(_QUOTES),
                add_special_tokens=False,
                split_special_tokens=True,
                verbose=False,
            )
        return tuple(encoded["input_ids"])

    def token(self, text: str) -> int | None:
        """The token for a text, if the vocabulary has it whole."""
        tokens = self.spell(text)
        return tokens[0] if len(tokens) == 1 and tokens[0] != self._unknown else None

    def read(self, lines: Sequence[Question], reach: int, normalised: bool = True) -> list[Answer]:
        """`ask` about rows of any length, of which it sees `reach` tokens round each position."""
        cut = [(n, window) for n, line in enumerate(lines) for window in windows(line, reach)]
        answers: list[Answer] = [[] for _ in lines]
        for (n, _), answer in zip(cut, self.ask([w for _, w in cut], normalised), strict=True):
            answers[n] += answer
        return answers

    def ask(self, questions: Sequence[Question], normalised: bool = True) -> list[Answer]:
        """Each wanted token's log probability, or only its logit."""
        answers: list[Answer] = [[] for _ in questions]
        for batch in self._batches(questions):
            asked = [questions[number] for number in batch]
            with self._lock, torch.inference_mode():
                values = iter(self._logits(asked, normalised).tolist())
            for number, question in zip(batch, asked, strict=True):
                answers[number] = [next(values)[: len(tokens)] for _, tokens in question.wanted]
        return answers

    def _batches(self, questions: Sequence[Question]) -> Iterator[list[int]]:
        """Rows of like length go together, so that little is padding."""
        room = BATCH if self.device.type == "cpu" else GPU_BATCH
        waiting = sorted(range(len(questions)), key=lambda number: len(questions[number].row))
        while waiting:
            count = max(room // (len(questions[waiting[-1]].row) + 2), 1)
            yield waiting[-count:]
            del waiting[-count:]

    def _logits(self, questions: list[Question], normalised: bool) -> torch.Tensor:
        rows = [[*self._opening, *question.row, *self._closing] for question in questions]
        padding = self._tokenizer.pad_token_id
        states = self._model(
            input_ids=self._padded(rows, padding),
            attention_mask=self._padded([[1] * len(row) for row in rows], 0),
        ).logits
        wanted = [(i, *pair) for i, question in enumerate(questions) for pair in question.wanted]
        numbers, positions, tokens = zip(*wanted, strict=True)
        states = states[list(numbers), [at + len(self._opening) for at in positions]]
        chosen = self._padded(tokens, padding)
        if normalised:
            logits = linear(states, self._rows, self._bias)
            return logits.log_softmax(1, torch.float32).gather(1, chosen)
        used, columns = chosen.unique(return_inverse=True)
        return linear(states, self._rows[used], self._bias[used]).gather(1, columns)

    def _padded(self, rows: Sequence[Sequence[int]], padding: int) -> torch.Tensor:
        padded = np.full((len(rows), max(map(len, rows))), padding, np.int64)
        for target, row in zip(padded, rows, strict=True):
            target[: len(row)] = row
        return torch.from_numpy(padded).to(self.device)


def _fastest_type(device: torch.device) -> torch.dtype:
    """Sixteen bits are several times as fast where the hardware has them, and else far slower."""
    if device.type == "cpu":
        native = torch.cpu.get_capabilities().get("avx512_bf16")
    else:
        native = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if native else torch.float32
