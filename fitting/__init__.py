"""Fits the weights of src/likelier/spelling/model/weights.txt. `make fit DATA=folder` runs it.

A stage is a module whose `fit(data)` returns weights by their full names. Its result must not
depend on the values that it wrote last time. To add one, list it in STAGES.
"""

import sys
from pathlib import Path

# In order: a stage may use what those before it wrote.
STAGES = (
    "suggestions",
    "decision",
    "languages",
    "searches",
    "real_words",
    "neural",
    "chinese",
    "rules",
)

# The benchmarks define the data sets, and which half of each may be fitted on.
sys.path.append(str(Path(__file__).resolve().parent.parent / "benchmarks"))
