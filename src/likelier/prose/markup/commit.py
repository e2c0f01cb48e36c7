"""The prose of a commit message, as Git hands it to an editor or a hook."""

import re

from likelier.prose.markup.comments import read_comment
from likelier.prose.masks import Prose, erase

_NOT_PROSE = re.compile(
    r"^(?:. -{20,} >8 -{20,}|diff --git )[\s\S]*+"  # what `git commit -v` shows
    r"|^#.*|\A(?:(?:fixup|squash|amend)! |Revert \"|Merge ).*"  # these quote a subject or a branch
    r"|^(?:[A-Z]\w*+(?:-\w++)++|Refs?|Fixes|Closes|Resolves|Cc|Bug|Link|See): .*(?:\n[ \t].*)*+"
    r"|\A[\w./-]++(?:\([^()\n]*+\))?!?: ",  # a type and a scope
    re.M,
)


def read_commit(text: str) -> Prose:
    """The mask of the subject and the body, without Git's comments and the trailers."""
    return read_comment(_NOT_PROSE.sub(erase, text))
