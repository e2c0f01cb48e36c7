"""A slow, obvious corrector that reads a model's arrays. The compiled kernel must agree with it."""

from functools import cache
from itertools import product
from math import exp, inf, log, prod

from likelier.spelling.model.weights import ENGLISH_WEIGHTS

WEIGHTS = ENGLISH_WEIGHTS.flat()
NOVEL = -3


def edits(word, letters):
    """Every string one edit away, as Norvig makes them."""
    splits = [(word[:i], word[i:]) for i in range(len(word) + 1)]
    return (
        {a + b[1:] for a, b in splits if b}
        | {a + b[1] + b[0] + b[2:] for a, b in splits if len(b) > 1}
        | {a + c + b[1:] for a, b in splits if b for c in letters}
        | {a + c + b for a, b in splits for c in letters}
    )


def distance(a, b):
    """The optimal string alignment distance."""

    @cache
    def d(i, j):
        if not i or not j:
            return i + j
        ways = [d(i - 1, j) + 1, d(i, j - 1) + 1, d(i - 1, j - 1) + (a[i - 1] != b[j - 1])]
        if i > 1 and j > 1 and a[i - 2 : i] == b[j - 2 : j][::-1]:
            ways.append(d(i - 2, j - 2) + 1)
        return min(ways)

    return d(len(a), len(b))


class Reference:
    def __init__(self, model, slips):
        self.slips = slips  # the letters that an edit may bring in
        self.a, self.k = model.arrays, model.settings["classes"]
        self.letters = model.settings["letters"]
        self.number = {model.lexicon.text(i): i for i in range(1, model.lexicon.known)}

    def commonest(self, words):
        return min((w for w in words if w in self.number), key=self.number.get, default=None)

    def nearest(self, word):
        one = edits(word, self.slips)
        two = (far for near in one for far in edits(near, self.slips))
        return self.commonest([word]) or self.commonest(one) or self.commonest(two) or word

    def flat(self, word):
        return self.commonest({word} | edits(word, self.slips)) or word

    def symbols(self, word):
        return [self.letters.index(letter) + 1 for letter in word]

    def classes(self, word):
        return [min(symbol, self.k - 1) for symbol in self.symbols(word)]

    def row(self, name, i):
        starts = self.a[name.removesuffix("s") + "_starts"]
        return range(starts[i], starts[i + 1])

    def edit_cost(self, typed, meant):
        k, x, y = self.k, [0, *self.classes(meant), 0, 0], self.classes(typed)
        first, m, n = 0, len(meant), len(typed)
        while first < min(m, n) and meant[first] == typed[first]:
            first += 1
        while first < min(m, n) and meant[m - 1] == typed[n - 1]:
            m, n = m - 1, n - 1

        def cost(i, edit):
            return self.a["edits"][((x[i] * k + x[i + 1]) * k + x[i + 2]) * (2 * k + 2) + edit]

        @cache
        def rest(i, j):
            ways = [0] if (i, j) == (m, n) else []
            if j < n:
                ways.append(cost(i, k + y[j]) + rest(i, j + 1))
            if i < m:
                ways.append(cost(i, 2 * k) + rest(i + 1, j))
            if i < m and j < n:
                ways.append((meant[i] != typed[j]) * cost(i, y[j]) + rest(i + 1, j + 1))
            if i + 1 < m and j + 1 < n and meant[i : i + 2] == typed[j : j + 2][::-1]:
                ways.append(cost(i, 2 * k + 1) + rest(i + 2, j + 2))
            return min(ways)

        return rest(first, first)

    def sound_cost(self, typed, meant):
        units = [self.a["units"][at] for at in self.row("units", self.number[meant])]
        y, width = self.classes(typed), len(self.a["extensions"]) // self.k

        @cache
        def rest(i, j):
            ways = [0] if (i, j) == (len(units), len(y)) else []
            if j < len(y):
                ways.append(self.a["strays"][[0, *y][j] * self.k + y[j]] + rest(i, j + 1))
            grapheme = 0
            for end in range(j, min(j + 4, len(y)) + 1 if i < len(units) else 0):
                if end > j:
                    grapheme = self.a["extensions"][grapheme * self.k + y[end - 1]]
                    if not grapheme:
                        break
                ways.append(self.a["emissions"][units[i] * width + grapheme] + rest(i + 1, end))
            return min(ways, default=inf)

        return rest(0, 0) if units else inf

    def cost(self, typed, meant, w=WEIGHTS):
        """-log P(meant) P(typed | meant), for a lower-case typo one or two edits away."""
        by_letter = w["edit_base"] + w["edit_scale"] * self.edit_cost(typed, meant) / 10
        by_sound = w["sound_base"] + w["sound_scale"] * self.sound_cost(typed, meant) / 10
        further = distance(typed, meant) - 1
        channel = by_letter - w["blend"] * max(by_letter - by_sound, 0)
        channel += w["further_edit"] * further + w["length"] * log(len(meant) / 7)
        strange = {s % 26 for s in self.symbols(typed)} - {s % 26 for s in self.symbols(meant)}
        floor = w["floor_two" if further else "floor_one"] + w["floor_letter"] * len(strange)
        capitals = self.a["capitals"][self.number[meant]] / 255
        case = -log(1 - capitals + capitals * exp(-w["lowered_name"]))
        return max(channel, floor) + w["prior"] * self.a["priors"][self.number[meant]] + case

    @cache  # noqa: B019
    def lift(self, u, v, word):
        """P(word | u v) / P(word). Any of them may be NOVEL, and u and v may be None."""

        w = WEIGHTS

        def find(name, row, wanted):
            return next((at for at in self.row(name, row) if self.a[name][at] >> 8 == wanted), None)

        def share(name, at):
            return 0 if at is None else exp(-(self.a[name][at] & 255) / 10)

        if v is None:
            return 1
        leading = 0 if v == NOVEL else self.a["leading_classes"][v]
        following = 0 if word == NOVEL else self.a["following_classes"][word]
        lift = 1000 * share("class_lifts", leading * 256 + following)
        if v != NOVEL:
            prior = 1 if word == NOVEL else exp(-self.a["priors"][word])
            lift *= share("word_backoffs", v)
            lift += share("bigrams", find("bigrams", v, word)) / prior
            pair = None if u in (None, NOVEL) else find("bigrams", u, v)
            if pair is not None:
                lift *= share("bigram_backoffs", pair)
                lift += share("trigrams", find("trigrams", pair, word)) / prior
        return w["unigram"] + (1 - w["unigram"]) * lift

    def posteriors(self, lattice, w=WEIGHTS):
        """For each place, each reading's share of all paths. A reading is (word, cost)."""
        totals = [dict.fromkeys((word for word, _ in readings), 0) for readings in lattice]
        for path in product(*lattice):
            words = [None, None, *(self.number.get(word, NOVEL) for word, _ in path)]
            weight = prod(
                exp(-cost) * self.lift(*words[i : i + 3]) ** w["context"]
                for i, (_, cost) in enumerate(path)
            )
            for total, (word, _) in zip(totals, path, strict=True):
                total[word] += weight
        return [{word: t / sum(total.values()) for word, t in total.items()} for total in totals]
