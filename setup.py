"""Compiles the kernels and unpacks the bundled model. The rest is in pyproject.toml."""

import lzma
import os
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import setup

PACKED = Path("models/en.likelier.xz")
UNPACKED = Path("src/likelier/spelling/en.likelier")

if not UNPACKED.exists() or UNPACKED.stat().st_mtime < PACKED.stat().st_mtime:
    draft = UNPACKED.with_suffix(".tmp")
    with lzma.open(PACKED) as source, draft.open("wb") as target:
        shutil.copyfileobj(source, target)
    draft.replace(UNPACKED)

extensions = cythonize(
    "src/likelier/*/kernel/[!_]*.py",
    build_dir="build/cython",
    include_path=["src"],
    compiler_directives={
        "language_level": 3,
        "cdivision": True,
        "auto_pickle": False,
        "binding": False,
    },
)
if os.name == "posix":
    for extension in extensions:
        # Fused multiply-adds round differently, and output must not depend on the processor.
        extension.extra_compile_args += ["-ffp-contract=off", "-g0"]
setup(ext_modules=extensions)
