"""Gathers the terms and names that the model leaves alone, though it never suggests them.

A typo that gets in here is never fixed, so each source has a trust that limits what it can add.
Run this file to see the size of each source, and how many listed typos it holds.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from enum import Enum
from functools import partial
from typing import NamedTuple

import nomenclatures as read
import sources


class Term(NamedTuple):
    sources: int  # independent ones that hold it
    uses: int  # entries that hold it
    capital: float  # the share of those that are proper names or brands
    curated: bool  # some source is an edited dictionary or nomenclature


class Trust(Enum):
    CURATED = "adds any word"
    NAMES = "adds any word but a listed typo that slips explain"
    CARELESS = "as NAMES, but says nothing of a word that its own slips explain"


class Source(NamedTuple):
    origin: str  # sources that copy each other have the same one
    entries: Callable[[], Iterable[str]]
    trust: Trust
    capital: float | None = None  # 1 for a list of names; less is a guess, where case is lost
    least: int = 1  # the uses that a word needs before this source adds it


CURATED, NAMES, CARELESS = Trust
ONTOLOGIES = ("CHEBI", "CL", "MONDO", "UBERON")
SOFTWARE = sorted(sources.CSPELL.keys() - {"companies", "cpp", "people-names"})
SOURCES = {
    "SCOWL to 80": Source("scowl", partial(read.scowl, 0, 80), CURATED),
    "SCOWL 95": Source("scowl", partial(read.scowl, 95, 95), CARELESS),
    "WordNet": Source("wordnet", read.wordnet, CURATED),
    "CMUdict": Source("cmudict", sources.pronunciations, CARELESS, capital=0.9),
    "MeSH headings": Source("mesh", read.mesh_headings, CURATED, capital=0.1),
    "MeSH diseases": Source("mesh", read.diseases, CURATED, capital=0.3),
    "drugs": Source("mesh", partial(read.drugs, True), CURATED, capital=0.1),
    "drug brands": Source("mesh", partial(read.drugs, False), NAMES, capital=0.7),
    "ICD-10-CM": Source("icd", read.diagnoses, CURATED),
    "ontology terms": Source("obo", partial(read.ontologies, "label", *ONTOLOGIES), CURATED),
    "ontology definitions": Source(
        "obo", partial(read.ontologies, "description", *ONTOLOGIES), CARELESS, least=2
    ),
    "PubChem": Source("pubchem", read.compounds, CARELESS, capital=0.2, least=4),
    "organisms": Source("ncbi", partial(read.organisms, "en_wiki_title"), NAMES, least=2),
    "organisms in English": Source("ncbi", partial(read.organisms, "common_name"), CARELESS),
    "foods": Source("usda", partial(read.foods, False), CURATED, capital=0.3),
    "branded foods": Source("usda", partial(read.foods, True), CARELESS, capital=0.6, least=2),
    "industries": Source("naics", read.industries, CURATED),
    "listed companies": Source("sec", read.listed_companies, NAMES, capital=1),
    "shops": Source("osm", read.shops, NAMES, capital=1),
    "logos": Source("simple-icons", read.logos, NAMES),
    "companies": Source("cspell", partial(read.cspell, "companies"), NAMES, capital=1),
    "software": Source("cspell", partial(read.cspell, *SOFTWARE), NAMES),
    "C and C++": Source("cspell", partial(read.cspell, "cpp"), CARELESS),
    "Debian": Source("debian", read.debian_packages, NAMES),
    "people": Source("census", partial(read.cspell, "people-names"), NAMES),
    "given names": Source("ssa", read.given_names, NAMES, least=2),
    "places": Source("geonames", read.places, NAMES),
}
TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
LENGTHS = range(3, 25)  # a longer word is seldom near enough to a known one to be replaced
DESK = 50  # SCOWL's level of a desk dictionary
# A careless source can use a typo this often, plus once in so many uses of the word meant.
STRAY_USES, USES_PER_SLIP = 3, 20
MOST_SLIPS = 0.05  # of the uses of a word; "occured" is about one in twenty-five
GUESS = 1e-4  # the weight of a guess at case, against a use that shows it


def terms() -> dict[str, Term]:
    shares = sources.frequencies()
    # A listed typo that is a name too is far commoner than its slips would make it.
    typos = {
        typed
        for typed, meant in sources.typo_pairs()
        if shares.get(typed, 0) <= MOST_SLIPS * shares.get(meant, 1)
    }
    common = _by_deletion({entry.lower() for entry in read.scowl(0, DESK)})
    added: set[str] = set()
    curated: set[str] = set()
    origins: defaultdict[str, set[str]] = defaultdict(set)
    uses, weights, capitals = Counter[str](), Counter[str](), Counter[str]()
    for source in SOURCES.values():
        counts, capitalised = _count(source.entries())
        held = {
            word: count
            for word, count in counts.items()
            if source.trust is not CARELESS or not _is_slip(word, counts, common)
        }
        words = {word for word, count in held.items() if count >= source.least}
        added |= words - typos
        if source.trust is CURATED:
            curated |= words
        for word, count in held.items():
            origins[word].add(source.origin)
            uses[word] += count
            weight = GUESS if source.capital not in (None, 1) else 1
            share = capitalised[word] / count if source.capital is None else source.capital
            weights[word] += weight * count
            capitals[word] += weight * count * share
    return {
        word: Term(len(origins[word]), uses[word], capitals[word] / weights[word], word in curated)
        for word in sorted(added | curated)
    }


def _count(entries: Iterable[str]) -> tuple[Counter[str], Counter[str]]:
    """How many entries hold each word, and how many hold it with a capital."""
    written = Counter(token for entry in entries for token in set(TOKEN.findall(entry)))
    counts, capitalised = Counter[str](), Counter[str]()
    for token, count in written.items():
        if re.match("[a-z]+[A-Z]", token):  # in lower case, "getValue" is a missing space
            continue
        word = token.lower().removesuffix("'s")
        plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
        for form in {word, plain}:
            if len(form) in LENGTHS and sources.WORD.fullmatch(form):
                counts[form] += count
                capitalised[form] += count * token[0].isupper()
    return counts, capitalised


def _is_slip(word: str, counts: Counter[str], common: Mapping[str, list[str]]) -> bool:
    """Whether a word is about one edit from a common one, and rare enough to be a slip for it."""
    meant = {near for part in _deletions(word) for near in common.get(part, ())} - {word}
    return any(counts[word] <= STRAY_USES + counts[near] / USES_PER_SLIP for near in meant)


def _by_deletion(words: Collection[str]) -> dict[str, list[str]]:
    index = defaultdict(list)
    for word in words:
        for part in _deletions(word):
            index[part].append(word)
    return index


def _deletions(word: str) -> Iterator[str]:
    """The word, and the word less each letter. Two words one edit apart share one of these."""
    return (word[:i] + word[i + 1 :] for i in range(len(word) + 1))


def main() -> None:
    listed = {entry.lower() for entry in read.scowl(0, 70)}
    typos = {typed for typed, _ in sources.typo_pairs()}
    print(f"{'source':22}{'words':>9}{'new':>9}  listed typos among the new")
    for name, source in SOURCES.items():
        counts, _ = _count(source.entries())
        new = counts.keys() - listed
        print(f"{name:22}{len(counts):9,}{len(new):9,}  {len(new & typos) / len(new):.2%}")


if __name__ == "__main__":
    main()
