"""The processor time of `likelier check` on real source trees, beside codespell and typos.

    python benchmarks/checking.py [--cache FOLDER] [--half fit] [--repeats 3]

Each tree is copied and made a repository, so that one file of it is judged with the whole project's
evidence. The tools take turns, and each keeps its best time. None of them keeps a cache.
"""

import argparse
import compileall
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import chdir
from pathlib import Path
from statistics import mean

from processes import cost_of
from trees import CACHE, TREES, fetch

import likelier

TIMED = ("fit", "test")  # one blind tree has settings that codespell cannot load
SUFFIXES = {".c", ".h", ".py", ".js", ".ts", ".go", ".rs", ".pm", ".md", ".rst"}
SMALL = range(1000, 10_000)  # bytes
FILES = 5  # small ones from each tree
# Each command, and its status when it finds typos.
TOOLS = {
    "likelier": ([sys.executable, "-m", "likelier", "check"], 1),
    "codespell": ([sys.executable, "-m", "codespell_lib"], 65),
    "typos": ([shutil.which("typos", path=sysconfig.get_path("scripts")) or "typos"], 2),
}


def small_files() -> list[Path]:
    """Spread evenly over the tree in the working folder."""
    paths = sorted(path for path in Path().rglob("*") if path.suffix in SUFFIXES and path.is_file())
    small = [path for path in paths if path.stat().st_size in SMALL]
    return [small[(2 * n + 1) * len(small) // (2 * FILES)] for n in range(FILES)]


def seconds(path: Path, repeats: int) -> list[float]:
    """Each tool's time for a file or folder."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    rounds = [
        [cost_of([*command, path], found, **quiet).cpu_seconds for command, found in TOOLS.values()]
        for _ in range(repeats)
    ]
    return [min(times) for times in zip(*rounds, strict=True)]


def cells(ours: float, *peers: float) -> str:
    return " | ".join([f"{ours:.2f}", *(f"{ours / peer:.1f}" for peer in peers)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--cache", type=Path, default=CACHE, help="where the trees are kept")
    parser.add_argument("--half", choices=TIMED)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    compileall.compile_dir(Path(likelier.__file__).parent, quiet=1)  # as installing does

    peers = "× codespell | × typos"
    print(f"| Tree | Whole, s | {peers} | One file, s | {peers} |\n|---|" + "--:|" * 6)
    wholes, singles = [], []
    halves = [options.half] if options.half else TIMED
    for tree in (tree for tree in TREES if tree.half in halves):
        source = fetch(tree, options.cache)
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            shutil.copytree(source, folder, symlinks=True, dirs_exist_ok=True)
            Path(".git").mkdir(exist_ok=True)
            wholes.append(seconds(Path(), options.repeats))
            files = [seconds(path, options.repeats) for path in small_files()]
        singles.append(list(map(mean, zip(*files, strict=True))))
        print(f"| {tree.name} | {cells(*wholes[-1])} | {cells(*singles[-1])} |", flush=True)
    whole, single = (map(mean, zip(*rows, strict=True)) for rows in (wholes, singles))
    print(f"| Mean | {cells(*whole)} | {cells(*single)} |")


if __name__ == "__main__":
    main()
