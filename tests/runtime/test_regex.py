import re

import pytest

from likelier.runtime.regex import lazy_regex


def test_a_pattern_is_not_compiled_until_it_is_used():
    broken = lazy_regex("(")
    with pytest.raises(re.error):
        broken.match("")


def test_it_keeps_its_flags():
    assert lazy_regex("^a", re.I | re.M).findall("A\nab") == ["A", "a"]
