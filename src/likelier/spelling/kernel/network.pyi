from collections.abc import Mapping
from typing import Any

class Network:
    def __init__(self, settings: Mapping[str, Any], arrays: Mapping[str, memoryview]) -> None: ...
