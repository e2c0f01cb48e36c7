"""Runs the stages of the fit, and rewrites weights.txt after each."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from fitting import STAGES
from fitting.stages import run


def main() -> None:
    parser = argparse.ArgumentParser("python -m fitting", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder as docs/benchmarks.md describes")
    parser.add_argument("stages", nargs="*", help=f"some of {', '.join(STAGES)}; all by default")
    options = parser.parse_args()
    if unknown := [stage for stage in options.stages if stage not in STAGES]:
        parser.error(f"there is no stage {unknown[0]}. Choose from {', '.join(STAGES)}.")
    if not options.data.is_dir():
        parser.error(f"{options.data} is not a folder.")
    # A process reads the weights once, so each stage gets a new one.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for stage in STAGES:
            if stage in (options.stages or STAGES):
                try:
                    print(pool.submit(run, stage, options.data).result())
                except FileNotFoundError as error:
                    parser.exit(1, f"The stage {stage} needs {error.filename}.\n")


if __name__ == "__main__":
    main()
