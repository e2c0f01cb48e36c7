"""Writing users' files, all or nothing."""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from likelier.errors import LikelierError

StrPath = str | os.PathLike[str]


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Write a file that takes the place of `path` only if the block ends without an error.

    A symbolic link is followed, and an existing file keeps its permissions and owner.
    """
    target = Path(os.path.realpath(path))
    old = target.stat() if os.path.lexists(target) else None
    if old and not stat.S_ISREG(old.st_mode):
        raise LikelierError(f"{path} is not a regular file, so it cannot be written.")
    # Renaming needs only a writable folder, and would override a file's own protection.
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))
    draft = target.with_name(f".likelier-{os.urandom(6).hex()}.tmp")
    # A private file's new text must never be readable by others, even briefly.
    mode = 0o600 if old else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old:
            new = draft.stat()
            if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
                os.chown(draft, old.st_uid, old.st_gid)
            shutil.copystat(target, draft)  # the mode, and access lists with it
            os.utime(draft)
        draft.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft), draft):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from error
        raise
    finally:
        if draft.exists():
            draft.unlink()


def require_replaceable(path: StrPath) -> None:
    """Fail now, and not after a long job, if `replacing` could not write `path`."""

    class Rehearsal(Exception):
        """Abandons the draft."""

    with suppress(Rehearsal), replacing(path) as file:
        file.write(b"\0")  # a full disk refuses even this
        file.flush()
        raise Rehearsal
