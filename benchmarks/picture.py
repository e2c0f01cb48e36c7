"""Draws the README's picture from what `likelier check` prints to a terminal.

python benchmarks/picture.py docs/check.svg
"""

import io
import os
import pty
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.text import Text

FILES = {
    "guide.md": "Run `kubectl aply` to start the deploymnet.\n\nIt is faster then Helm.\n",
    "retry.py": "def recieve():\n    # Wait untill the kubelet answers.\n    return 'teh'\n",
}
COMMAND = "likelier check ."

with tempfile.TemporaryDirectory() as folder:
    for name, content in FILES.items():
        Path(folder, name).write_text(content)
    screen, terminal = pty.openpty()
    subprocess.run(
        [sys.executable, "-m", *COMMAND.split()], cwd=folder, stdout=terminal, stderr=terminal
    )
    printed = os.read(screen, 4096).decode().replace("\r", "")
console = Console(record=True, width=72, file=io.StringIO())
console.print(Text.from_ansi(f"$ {COMMAND}\n{printed.rstrip()}"))
picture = console.export_svg(title="", unique_id="check")
# Rich's template fetches a font from the web.
Path(sys.argv[1]).write_text(re.sub(r"@font-face \{.*?\}\s*", "", picture, flags=re.DOTALL))
