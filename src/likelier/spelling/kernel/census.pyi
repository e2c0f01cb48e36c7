from likelier.spelling.lattice import Census

def style_of(
    passage: Census, document: Census, typo: float, typos: float, novelty: float
) -> tuple[float, ...]: ...
