from likelier.spelling.lattice import Place
from likelier.spelling.results import Finding

CONFIDENCE: float
BEST_GUESS: float
NEW_MEANING: float
NEW_NAME: float

def decide(place: Place, confidence: float) -> Finding | None: ...
def costs(right: float, best: float, stakes: float, confidence: float) -> tuple[float, float]: ...
def checked_confidence(confidence: object) -> float: ...
