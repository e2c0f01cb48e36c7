from likelier.spelling.kernel.channel import Channel
from likelier.spelling.kernel.index import Index, Keys
from likelier.spelling.kernel.ngrams import Ngrams
from likelier.spelling.kernel.novelty import Novelty

class Finder:
    def __init__(
        self,
        index: Index,
        personal: Index,
        keys: Keys,
        channel: Channel,
        ngrams: Ngrams,
        novelty: Novelty,
        rule: str,
        unlisted: bool = ...,
    ) -> None: ...
