"""Compiles the kernels and unpacks the bundled model. The rest is in pyproject.toml."""

import gc
import lzma
import os
import re
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import setup

PACKED = Path("models/en.likelier.xz")
UNPACKED = Path("src/likelier/spelling/en.likelier")
# Most of the C is Cython's glue. Its shortcuts for Python objects are slow to compile, and the
# loops that matter use none of them.
SHORTCUTS = "FAST_THREAD_STATE", "UNPACK_METHODS", "USE_PYLONG_INTERNALS"
QUICK_TO_COMPILE = [f"-DCYTHON_{name}=0" for name in SHORTCUTS]
# Nor is the glue worth optimising: constructors, conversions, the parsing of arguments, and
# Cython's own functions that are not inline.
GLUE_NAME = r"\w+__(?:init|reduce|repr)__|__pyx_(?:pw|convert)_\w+|__[pP]yx_(?!\w*8likelier)\w+"
GLUE = re.compile(rf"^static (?!CYTHON_INLINE)(?=[\w *]*?\b(?:{GLUE_NAME})\()", re.M)
UNOPTIMISED = 'static __attribute__((optimize("O0"))) '  # which Clang passes over


def is_compiled(path: Path) -> bool:
    return "\nimport cython\n" in path.read_text("utf-8")


if not UNPACKED.exists() or UNPACKED.stat().st_mtime < PACKED.stat().st_mtime:
    draft = UNPACKED.with_suffix(".tmp")
    with lzma.open(PACKED) as source, draft.open("wb") as target:
        shutil.copyfileobj(source, target)
    draft.replace(UNPACKED)

gc.disable()  # Cython frees little, and spends a third of its time on looking
extensions = cythonize(
    [str(path) for path in sorted(Path("src").rglob("*.py")) if is_compiled(path)],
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
        extension.extra_compile_args += ["-ffp-contract=off", "-g0", *QUICK_TO_COMPILE]
        # Outside the kernels, the time goes to Python's own functions.
        extension.extra_compile_args += ["-O2" if ".kernel." in extension.name else "-O1"]
        source = Path(extension.sources[0])
        code, marked = GLUE.subn(UNOPTIMISED, source.read_text("utf-8"))
        if marked:
            source.write_text(code, "utf-8")
setup(ext_modules=extensions, options={"build_ext": {"parallel": os.cpu_count()}})
