from likelier.spelling.evidence import Evidence

class Usage:
    def __init__(self, evidence: Evidence) -> None: ...
