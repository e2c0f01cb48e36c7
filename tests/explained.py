"""Multiplies out a corrector's explanations, whatever its engine."""

from pytest import approx


def assert_multiplies_out(corrector, text):
    explanations = corrector.explain_text(text)
    assert explanations and [found.finding for found in explanations] == corrector.check(text)
    for found in explanations:
        joints = [r.prior * r.likelihood * r.context * r.document for r in found.readings]
        shares = {r.word: j / sum(joints) for r, j in zip(found.readings, joints, strict=True)}
        assert [r.posterior for r in found.readings] == approx(list(shares.values()))
        assert found.probability == approx(1 - shares[found.word])
        assert dict(found.suggestions) == approx({w: shares[w] for w, _ in found.suggestions})
        assert found.gain == approx(found.suggestions[0].probability)
        assert found.loss >= found.cost * shares[found.word] * (1 - 1e-9)
        assert bool(found.correction) == (found.gain > found.loss)
    return explanations
