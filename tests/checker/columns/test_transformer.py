import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from likelier import LikelierError, SpellingFixer
from likelier.spelling.batches import as_list

TYPED, FIXED = ["late becuase it rained", None, "fine"], ["late because it rained", None, "fine"]


def shown(data):
    return type(data), re.sub("0x[0-9a-fA-F]+", "", repr(data))


@pytest.mark.parametrize(
    "make",
    [
        list,
        pa.array,
        lambda cells: np.array(cells, object),
        lambda cells: pl.Series("note", cells),
        lambda cells: pl.Series("note", cells, pl.Categorical),
        lambda cells: pd.Series(cells, [7, 8, 7], name="note"),
        lambda cells: pd.Series(cells, dtype="category"),
        lambda cells: [[cell, 1] for cell in cells],
        lambda cells: np.array([[cell, 1] for cell in cells]),
        lambda cells: pl.DataFrame({"n": [1, 2, 3], "note": cells}),
        lambda cells: pd.DataFrame({"n": [1, 2, 3], "note": cells}, [7, 8, 7]),
    ],
)
def test_the_type_comes_back_and_the_input_stays(make):
    data, expected = make(TYPED), make(FIXED)
    fixed = SpellingFixer().fit_transform(data)
    assert (shown(fixed), shown(data)) == (shown(expected), shown(make(TYPED)))


def test_a_longer_word_is_not_cut_to_the_old_width():
    assert as_list(SpellingFixer().fit_transform(np.array(["the goverment"]))) == ["the government"]


def test_each_column_has_its_own_dialect():
    seen = pd.DataFrame(
        {"uk": ["Our colour is grey.", "My neighbour likes the harbour."], "us": ""}
    )
    new = pd.DataFrame({"uk": ["It is my favrite."], "us": "It is my favrite."})
    fixer = pickle.loads(pickle.dumps(SpellingFixer().fit(seen)))
    assert fixer.transform(new).values.tolist() == [["It is my favourite.", "It is my favorite."]]
    with pytest.raises(LikelierError, match="columns that fit saw"):
        fixer.transform(new[["us", "uk"]])


def test_in_a_pipeline_and_a_search(en):
    texts, labels = ["the goverment", "the government", "the cat", "the cats"] * 2, [0, 0, 1, 1] * 2
    pipeline = make_pipeline(SpellingFixer(en), CountVectorizer(), MultinomialNB())
    grid = {"spellingfixer__confidence": [0.8, 1]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(texts, labels)
    assert "goverment" not in search.best_estimator_[1].vocabulary_
    assert (
        "goverment"
        in pipeline.set_params(spellingfixer__confidence=1).fit(texts, labels)[1].vocabulary_
    )


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_in_a_column_transformer(library):
    columns = make_column_transformer((SpellingFixer(), [0])).set_output(transform=library)
    fixed = clone(columns).fit_transform(np.array([[TYPED[0], "becuase"]], object))
    assert as_list(fixed["spellingfixer__x0"]) == FIXED[:1]


def test_it_must_be_fitted():
    with pytest.raises(LikelierError, match="not fitted"):
        SpellingFixer().transform(TYPED)
