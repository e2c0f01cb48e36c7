"""The compiled counter of uses, against the same rules written as patterns."""

import random
import re
from collections import Counter, defaultdict

from likelier.spelling.kernel.uses import ENOUGH, UseCounter, count_words
from likelier.spelling.kernel.wording import neighbours
from likelier.spelling.language import folded

PART = r"[A-Z]?[^\W\d_A-Z]+(?:['’](?!s\b)[a-z][^\W\d_A-Z]*)*|[A-Z]+(?![a-z])"
SEAM = r"""</?[a-z]\w*>|(?<=["'])>|\\[nt]|[(=][a-z]?(?=["'])|—|\](?=\()"""
IN_SENTENCE = r"""[\[("'“‘*_#/]*[^\W\d_][^\W\d_A-Z]*(?:['’/-][^\W\d_]+)*[^\w(=`]*_*"""
PIECES = [*"abnstAB_1éÉ中²'’\"<>/\\(=]—-.#` \n\t\xa0\udc80😀", "<b>", "</b>", "'s", "the", "://"]


def letters(token):
    return "".join(filter(str.isalpha, token.lower()))


def test_counts_and_contexts_are_those_of_the_patterns():
    chance = random.Random(0)
    for _ in range(3000):
        text = "".join(chance.choices([*PIECES, *"   "], k=chance.randrange(40)))
        run = ["", *re.sub(SEAM, " ", text).replace("\n", " \0 ").split(), ""]
        times = Counter(word for token in run for word in {*map(folded, re.findall(PART, token))})
        sentences, names = defaultdict(set), defaultdict(set)
        for before, token, after in zip(run, run[1:], run[2:], strict=False):
            for part in () if "://" in token or "#" in token[1:] else re.finditer(PART, token):
                if re.fullmatch(IN_SENTENCE, token):
                    sentences[folded(part[0])].add((letters(before), letters(after)))
                else:
                    runs = re.finditer(r"\w+", token)
                    holding = (
                        n[0] for n in runs if n.start() <= part.start() < part.end() <= n.end()
                    )
                    names[folded(part[0])].update(holding)
        unknown = set(sorted(times)[::2])
        (counter := UseCounter({*times, "absent"}, unknown)).count([text])
        assert counter.uses() == {
            word: (times[word], len(sentences[word]), len(names[word]))
            if word in unknown
            else (times[word], 0, 0)
            for word in (*times, "absent")
        }, text
        assert counter.tokens == len(run)
        assert count_words(text) == (len(run) - 2, times)


def test_contexts_are_counted_up_to_a_limit_and_data_is_not_counted():
    counter = UseCounter({"teh"}, {"teh"})
    counter.count([*(f"{'a' * n} teh teh_{n}" for n in range(2 * ENOUGH)), "teh_" * 60])
    assert counter.uses() == {"teh": (4 * ENOUGH, ENOUGH, ENOUGH)}


def test_the_neighbours_of_a_place_are_those_of_a_pattern():
    chance, two = random.Random(0), re.compile(r"( +[a-z']+)?( +[a-z']+)?")
    for _ in range(3000):
        before, after = ("".join(chance.choices("abB'  ,é", k=chance.randrange(9))) for _ in "ba")
        left, far_left = (side[::-1] for side in two.match(before[::-1].lower()).groups(""))
        assert neighbours(before, after) == (far_left, left, *two.match(after.lower()).groups(""))
