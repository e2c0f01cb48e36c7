"""Writes the table by which a passage's language is identified. Run it with no arguments."""

from collections import Counter

import wordfreq

from likelier.spelling.engines.multilingual.identifier import ENDING, ENDINGS, TABLE, WORD, WORDS

HEADER = """\
# Written by models/commonest.py from wordfreq. NOTICE has credits.
# Tab-separated: a language, its letters, its commonest words, and the commonest endings of others.
"""
# Those that share a script with another language. The rest are told by their letters alone.
LANGUAGES = """ar bg ca cs da de en es fa fi fil fr hu id is it lt lv mk ms nb nl pl pt ro ru sh sk
sl sv tr uk ur vi"""
READ = 20_000  # words of each list
FEWEST_USES = 6  # of a letter in those words; a rarer one is borrowed, unless a small word has it
LATIN = "abcdefghijklmnopqrstuvwxyz"


def row(language: str) -> list[str]:
    listed = [word for word in wordfreq.top_n_list(language, READ) if WORD.fullmatch(word)]
    counts = Counter("".join(listed))
    letters = {c for c, uses in counts.items() if uses >= FEWEST_USES}.union(*listed[:200])
    # A language in Latin script borrows words with any of its letters. Others only quote them.
    letters = letters | {*LATIN} if counts.most_common(1)[0][0] in LATIN else letters - {*LATIN}
    words = [word for word in listed if letters.issuperset(word)]
    endings = Counter(word[-ENDING:] for word in words[WORDS:] if len(word) > ENDING)
    commonest = [ending for ending, _ in endings.most_common(ENDINGS)]
    return [language, "".join(sorted(letters)), " ".join(words[:WORDS]), " ".join(commonest)]


if __name__ == "__main__":
    lines = ["\t".join(row(language)) + "\n" for language in LANGUAGES.split()]
    TABLE.write_text(HEADER + "".join(lines), "utf-8", newline="\n")
