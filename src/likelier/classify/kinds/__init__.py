"""The kinds of column. Each knows how its cells are read, counted, scored and tuned."""

from likelier.classify.kinds.categorical import Categorical
from likelier.classify.kinds.column import Column, Ignored
from likelier.classify.kinds.numeric import Binned, Gaussian
from likelier.classify.kinds.textual import Bernoulli, Complement, Multinomial

KINDS: dict[str, type[Column]] = {
    each.kind: each
    for each in (Categorical, Binned, Gaussian, Multinomial, Bernoulli, Complement, Ignored)
}
