import errno
import os
import stat

import pytest

from likelier import LikelierError
from likelier.io.files import replacing

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"old")
    return tmp_path / "notes.txt"


def write(path):
    with replacing(path) as file:
        file.write(b"new")


def contents(folder):
    return {child.name: child.read_bytes() for child in folder.iterdir()}


def test_the_old_bytes_stay_until_the_block_ends(path):
    with replacing(path) as file:
        file.write(b"new")
        file.flush()
        assert path.read_bytes() == b"old"
    assert contents(path.parent) == {"notes.txt": b"new"}


@pytest.mark.parametrize("failure", [KeyboardInterrupt, ValueError])
def test_a_failure_in_the_block_changes_nothing(path, failure):
    for target in (path, path.with_name("absent.txt")):
        with pytest.raises(failure), replacing(target) as file:
            file.write(b"new")
            raise failure
    assert contents(path.parent) == {"notes.txt": b"old"}


def test_a_full_disk_changes_nothing_and_names_the_file(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*notes\.txt"):
        write(path)
    assert contents(path.parent) == {"notes.txt": b"old"}


@pytest.mark.parametrize("folder", ["absent", "notes.txt"])
def test_a_bad_folder_is_reported_under_the_name_given(path, folder):
    with pytest.raises(OSError) as caught:
        write(path.parent / folder / "out")
    assert caught.value.filename == str(path.parent / folder / "out")


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o755])
def test_permissions_are_kept_and_the_draft_is_private(path, mode):
    path.chmod(mode)
    with replacing(path) as file:
        assert os.fstat(file.fileno()).st_mode & 0o077 == 0
    assert stat.S_IMODE(path.stat().st_mode) == mode


def test_a_new_file_gets_the_usual_permissions_under_the_longest_name(path):
    write(path.with_name("n" * 255))
    assert path.with_name("n" * 255).stat().st_mode == path.stat().st_mode


def test_extended_attributes_are_kept_and_the_time_is_new(path):
    try:
        os.setxattr(path, "user.tag", b"kept")
    except (AttributeError, OSError):
        pytest.skip("this file system has no extended attributes")
    os.utime(path, (0, 0))
    write(path)
    assert os.getxattr(path, "user.tag") == b"kept"
    assert path.stat().st_mtime > 0


@as_root
def test_the_owner_is_kept(path):
    os.chown(path, 1234, 5678)
    write(path)
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


def test_a_file_that_the_user_may_not_write_is_left_alone(path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anything
    with pytest.raises(PermissionError, match=r"notes\.txt"):
        write(path)
    assert contents(path.parent) == {"notes.txt": b"old"}


@pytest.mark.parametrize("target", ["notes.txt", "absent.txt"])
def test_a_link_stays_a_link(path, target):
    link = path.with_name("link")
    link.symlink_to(target)
    write(link)
    assert link.is_symlink()
    assert path.with_name(target).read_bytes() == b"new"


def test_a_loop_of_links_is_left_alone(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OSError, match="loop"):
        write(tmp_path / "loop")
    assert (tmp_path / "loop").is_symlink()


def test_a_folder_or_pipe_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for target in (tmp_path, tmp_path / "pipe"):
        with pytest.raises(LikelierError, match="not a regular file"):
            write(target)
