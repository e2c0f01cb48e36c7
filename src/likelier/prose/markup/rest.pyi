from likelier.prose.masks import Prose

CONTAINERS: str

def read_rest(text: str) -> Prose: ...
