"""What a whole process costs. Its peak memory starts at its parent's, so keep the parent small."""

import os
import shutil
import subprocess
import sys
import sysconfig
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

# Each command, and its status when it finds typos.
CHECKERS = {
    "likelier": ([sys.executable, "-m", "likelier", "check"], 1),
    "codespell": ([sys.executable, "-m", "codespell_lib"], 65),
    "typos": ([shutil.which("typos", path=sysconfig.get_path("scripts")) or "typos"], 2),
}
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    kilobytes: float

    @property
    def megabytes(self) -> float:
        return self.kilobytes / 1024


def cost_of(command: Sequence[str | Path], tolerated: int = 0, **streams: int) -> Cost:
    """Run a command. Any failure but the `tolerated` status ends the benchmark."""
    start = time.perf_counter()
    with subprocess.Popen(command, **streams) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, tolerated):
        sys.exit(f"Failed: {command}")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, kilobytes)
