"""likelier languages"""

from importlib.util import find_spec
from textwrap import fill

import click

from likelier.runtime.escapes import printable
from likelier.spelling.engines.hunspell.installed import PACKAGES, choose, dictionaries, short_names
from likelier.spelling.registry import BUNDLED, is_built

# What each extra brings, as it is imported.
MODULES = {
    "languages": ("hunspell", "langcodes", "platformdirs", "wordfreq"),
    "neural": ("torch", "transformers", "huggingface_hub", "wordfreq"),
}


@click.command("languages")
def command() -> None:
    """List the values of --model: what is ready, and what could be built.

    A model is built from a Hunspell dictionary on its first use. DICPATH adds folders of them.
    """
    found, lacking = dictionaries(), _lacking("languages")
    found |= {name: path for name, path in dictionaries(["."]).items() if not choose(name, found)}
    rows = [(name, "ready", "bundled") for name in BUNDLED]
    for name, path in short_names(found).items():
        if name not in BUNDLED:
            state = lacking or ("ready" if is_built(path) else "built on first use")
            rows.append((name, state, printable(str(path))))
    rows.append(("zh", _lacking("neural") or "fetched on first use", "neural"))
    widths = [max(len(row[i]) for row in rows) for i in range(2)]
    for model, state, source in rows:
        click.echo(f"{model:{widths[0]}}  {state:{widths[1]}}  {source}")
    if absent := sorted(name for name in PACKAGES if not choose(name, found)):
        click.echo("\nThese need a dictionary. Using one names the package to install:")
        click.echo(fill(" ".join(absent), 80, break_on_hyphens=False))


def _lacking(extra: str) -> str:
    return "" if all(map(find_spec, MODULES[extra])) else f"needs pip install '.[{extra}]'"
