import pytest

from likelier.checker.links import is_linked, linked_words


@pytest.mark.parametrize(
    "link",
    [
        "[a](#the-zzz)",
        "[a](<#the zzz>)",
        "[a](b.md#The%20zzz)",
        "[a]: #zzz",
        "[[Page#The zzz|a]]",
        "[[*The zzz][a]]",
        "<<_the_zzz,a>>",
        "xref:b.adoc#_zzz[a]",
        "`The\nzzz`_",
        "`a <The zzz_>`_",
        "see zzz_.",
        ":ref:`page:The zzz`",
        'L</"The zzz">',
    ],
)
def test_a_link_names_the_words_of_a_heading(link):
    assert is_linked("Zzz", linked_words(link))
    assert not is_linked("Zzz", linked_words("# The zzz\n\nzzz [zzz](#other)"))
