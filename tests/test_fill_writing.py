"""`--write` changes a file's content, and nothing else about it."""

import os
import resource
import stat

import pytest

from mallet.api.editing.writing import rewrite
from mallet.errors import MalletError
from tests.test_fill import fill


@pytest.fixture
def file(tmp_path):
    (tmp_path / "A file.lean").write_bytes(b"the old text")
    return tmp_path / "A file.lean"


def test_a_read_only_file_is_refused_and_hard_links_stay_one_file(tmp_path, cache):
    fixed, linked = tmp_path / "Fixed.lean", tmp_path / "Linked.lean"
    for file in (fixed, linked):
        file.write_text("example : 1 = 1 := sorry")
    fixed.chmod(0o444)
    (twin := tmp_path / "twin").hardlink_to(linked)
    done = fill("--write", ".", cwd=tmp_path)
    assert done.returncode == 2 and b"Fixed.lean: It is read-only" in done.stderr and "sorry" in fixed.read_text()
    assert twin.samefile(linked) and "sorry" not in twin.read_text() and len(list(tmp_path.iterdir())) == 3


def test_the_owner_and_the_mode_stay(file):
    groups = set(os.getgroups()) - {file.stat().st_gid}
    if os.geteuid() and not groups:
        pytest.skip("This user can give a file neither another owner nor another group.")
    owner = (os.geteuid(), min(groups)) if os.geteuid() else (1234, 4321)
    os.chown(file, *owner)
    file.chmod(0o664)
    rewrite(file, b"new")
    status = file.stat()
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (*owner, 0o664)
    assert file.read_bytes() == b"new" and list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize("links", [0, 1])
def test_a_write_that_fails_halfway_loses_nothing(file, links):
    for number in range(links):
        file.with_name(str(number)).hardlink_to(file)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises((OSError, MalletError), match="too large"):
            rewrite(file, bytes(1000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert file.read_bytes() == b"the old text" and len(list(file.parent.iterdir())) == 1 + links
