from likelier.spelling.kernel.network import Network
from likelier.spelling.kernel.search import Search
from likelier.spelling.model.weights import NetworkWeights

class Scorer:
    def __init__(self, network: Network, search: Search, weights: NetworkWeights) -> None: ...
