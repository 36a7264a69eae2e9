import mallet
from tests import toy


def test_it_tells_its_version_and_takes_h_for_help(tmp_path):
    assert toy.mallet("--version", library=tmp_path) == f"mallet {mallet.__version__}\n"
    assert "fill" in toy.mallet("-h", library=tmp_path)
    assert "--queries-per-module" in toy.mallet("train", "ranker", "-h", library=tmp_path, COLUMNS="200")
