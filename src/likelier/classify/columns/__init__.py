"""The kinds of column. Each knows how its cells are read, counted, scored and tuned."""

from likelier.classify.columns.categorical import Categorical
from likelier.classify.columns.column import Column, Ignored
from likelier.classify.columns.numeric import Binned, Gaussian
from likelier.classify.columns.texts import Bernoulli, Complement, Multinomial

KINDS: dict[str, type[Column]] = {
    each.kind: each
    for each in (Categorical, Binned, Gaussian, Multinomial, Bernoulli, Complement, Ignored)
}
