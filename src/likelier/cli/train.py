"""likelier train"""

from pathlib import Path

import click

from likelier.cli.console.terminal import tell
from likelier.cli.options import FILE, NAME, PATH, encoding_option
from likelier.errors import LikelierError, ModelError
from likelier.io import storage
from likelier.io.files import STDIN, is_among, require_replaceable
from likelier.runtime.plurals import counted
from likelier.spelling import Corrector
from likelier.spelling.model import KIND


@click.command("train")
@click.argument("corpus", metavar="CORPUS...", nargs=-1, type=PATH)
@click.option(
    "-o",
    "--output",
    metavar="MODEL",
    required=True,
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Where to write the model.",
)
@click.option(
    "--base", metavar="MODEL", type=NAME, help="Adapt this model, such as en, to the corpus."
)
@click.option(
    "--pairs",
    multiple=True,
    type=FILE,
    help="Typos to learn the channel from: typo<TAB>word, or typo->word. Repeatable.",
)
@click.option(
    "--frequencies",
    multiple=True,
    type=FILE,
    help="SymSpell's `word count` lines, or pyspellchecker's JSON. Repeatable.",
)
@click.option("--arpa", multiple=True, type=FILE, help="An ARPA language model. Repeatable.")
@click.option(
    "--hunspell",
    metavar="FILE.dic",
    type=FILE,
    help="Start from this Hunspell dictionary. The model carries it, and accepts its words.",
)
@encoding_option
@click.option("--scheduler", metavar="ADDRESS", help="Count the corpus on this Dask cluster.")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress and no summary.")
def command(
    corpus: tuple[Path, ...],
    output: Path,
    base: str | None,
    pairs: tuple[Path, ...],
    frequencies: tuple[Path, ...],
    arpa: tuple[Path, ...],
    hunspell: Path | None,
    encoding: str | None,
    scheduler: str | None,
    quiet: bool,
) -> None:
    """Learn a spelling model from your own text.

    A CORPUS is a file, a folder, or - for standard input, in any language that puts spaces
    between words. Frequency lists, an ARPA file or a Hunspell dictionary are enough without one.
    Any file but a dictionary may be gzipped.

    Use the model with --model in fix, check and suggest.
    """
    if not (corpus or frequencies or arpa or hunspell or (base and pairs)):
        raise click.UsageError("Give a CORPUS, --frequencies, --arpa or --hunspell to learn from.")
    if output == STDIN:
        raise click.UsageError("A model cannot go to standard output. Name a file.")
    require_replaceable(output)
    from likelier.spelling.training.read.corpus import Files, find_corpus

    files = find_corpus(corpus, encoding)
    dictionary = [hunspell.with_suffix(suffix) for suffix in (".dic", ".aff") if hunspell]
    inputs = *(file.path for file in files), *pairs, *frequencies, *arpa, *dictionary
    # An earlier model may lie in a corpus's folder.
    if is_among(output, inputs) and not _is_model(output):
        raise LikelierError(f"{output} is one of the inputs. Write the model somewhere else.")
    corrector = Corrector.train(
        Files(files, scheduler),
        pairs=pairs,
        frequencies=frequencies,
        arpa=arpa,
        hunspell=hunspell,
        base=base,
        progress=not quiet,
    )
    corrector.save(output)
    if not quiet:
        known = corrector._tables().lexicon.known - 1
        tell(f"Wrote {output}, which knows {counted(known, 'word')}.")


def _is_model(path: Path) -> bool:
    try:
        storage.load(path, KIND, verify=False)
    except ModelError:
        return False
    return True
