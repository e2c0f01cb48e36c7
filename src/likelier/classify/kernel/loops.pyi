def scramble(values: memoryview) -> None: ...
def split(
    text: memoryview,
    kinds: memoryview,
    shortest: int,
    longest: int,
    lengths: memoryview,
    keys: memoryview,
    spans: memoryview,
    hashes: memoryview,
    slots: memoryview,
) -> tuple[int, int] | None: ...
def ngrams(
    lengths: memoryview, keys: memoryview, hashes: memoryview, n: int, bits: int, out: memoryview
) -> int: ...
def drop_repeats(events: memoryview, count: int, slots: memoryview) -> int: ...
def pieces(text: memoryview, spans: memoryview, n: int, bits: int, out: memoryview) -> int: ...
def add_columns(
    table: memoryview, indices: memoryview, groups: memoryview, sums: memoryview
) -> None: ...
