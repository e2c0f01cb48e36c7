"""Prints a pip constraint for each lower bound that users may install, for `make lowest`."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
extras = project["optional-dependencies"]
groups = [project["dependencies"], *(extras[name] for name in extras.keys() - {"test", "bench"})]
for requirement in sorted(each for group in groups for each in group):
    name = re.match(r"[\w.-]+", requirement)[0]
    if bound := re.search(r"[>=]=\s*([\w.]+)", requirement.partition(";")[0]):
        print(f"{name}=={bound[1]}")
    elif name != project["name"]:
        raise SystemExit(f"{name} has no lower bound in pyproject.toml.")
