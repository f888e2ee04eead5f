import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from zhspell.classification.public import LABELLED_SETS
from zhspell.data import public
from zhspell.data.public import PUBLIC_SETS, PublishedFile, expand, refuse_test_set
from zhspell.data.reading import Reader, Source
from zhspell.errors import UserError

CONTENT = "我很高心\t我很高兴\n".encode() + b"\xff\xe5\xa5\xbd\t\xe5\xa5\xbd\n"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The file behind the set lemon_car, on a loopback server. No other address is known."""
    file = tmp_path / "site" / "car.txt"
    file.parent.mkdir()
    file.write_bytes(CONTENT)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=file.parent))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/car.txt"
    files = dict.fromkeys(public.manifest(), PublishedFile(0, "0", ""))
    files["lemon/car.txt"] = PublishedFile(len(CONTENT), hashlib.sha256(CONTENT).hexdigest(), url)
    monkeypatch.setattr(public, "manifest", lambda: files)
    monkeypatch.delenv("ZHSPELL_DATA", raising=False)
    monkeypatch.setenv("ZHSPELL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield file
    server.shutdown()
    server.server_close()


def test_a_set_is_downloaded_once_with_progress(served, capsys):
    reader = Reader(Source("lemon_car"))
    assert "100%" in capsys.readouterr().err
    assert [row.target for row in reader] == ["我很高兴"]
    assert [row[1:] for row in reader.skipped] == [(2, "undecodable bytes")]
    served.unlink()
    assert Reader(Source("lemon_car")).files == [public.cache_folder() / "lemon/car.txt"]


def test_a_damaged_copy_is_downloaded_again(served):
    [file] = Reader(Source("lemon_car")).files
    file.write_bytes(CONTENT[::-1])
    Reader(Source("lemon_car"))
    assert file.read_bytes() == CONTENT


@pytest.mark.parametrize("spoil", [lambda file: file.write_bytes(b"x"), lambda file: file.unlink()])
def test_a_failed_download_leaves_nothing(served, spoil):
    spoil(served)
    with pytest.raises(UserError, match="Could not download"):
        Reader(Source("lemon_car"))
    assert not [path for path in public.cache_folder().rglob("*") if path.is_file()]


def test_the_users_own_folder_is_never_written_to(served, tmp_path, monkeypatch):
    monkeypatch.setenv("ZHSPELL_DATA", str(tmp_path / "own"))
    with pytest.raises(UserError, match="is missing"):
        Reader(Source("lemon_car"))
    assert not (tmp_path / "own").exists()


def test_a_test_set_is_refused_by_name_and_by_checksum(served):
    for location in "lemon_car", str(served):
        with pytest.raises(UserError, match="test set"):
            refuse_test_set(Reader(Source(location)))
    served.write_text("我很高心\t我很高兴\n", encoding="utf-8")
    refuse_test_set(Reader(Source(str(served))))


def test_a_clean_corpus_has_no_pairs(served):
    with pytest.raises(UserError, match="data=text"):
        Reader(Source("tatoeba"))


def test_groups_and_manifest_agree_with_the_sets():
    assert len(expand("lemon")) == 5
    assert expand("my.tsv") == ["my.tsv"]
    assert {name for group in public.GROUPS for name in expand(group)} <= set(PUBLIC_SETS)
    paths = {path for one in PUBLIC_SETS.values() for part in one.parts for path in part if path}
    paths |= {p for s in LABELLED_SETS.values() for p in (s.file, s.names_file, s.codes_file) if p}
    assert paths == set(public.manifest())


# Rows in all, and how many of them are unusable.
ROWS = {
    "sighan_train": (6476, 0),
    "sighan_train_traditional": (6476, 0),
    "sighan_train_official": (6476, 35),
    "sighan15_train": (2339, 0),
    "sighan13": (1000, 0),
    "sighan13_official": (1000, 2),
    "sighan14": (1062, 0),
    "sighan14_official": (1062, 0),
    "sighan15": (1100, 0),
    "sighan15_pycorrector": (1100, 0),
    "sighan15_revised": (1100, 0),
    "sighan15_wang": (550, 0),
    "wang271k_parts": (6960, 0),
    "cctc": (2159, 0),
    "cscd_dev": (5000, 0),
    "cscd_test": (5000, 0),
    "lemon_car": (3410, 0),
    "lemon_cot": (1026, 0),
    "lemon_enc": (3434, 0),
    "lemon_gam": (400, 0),
    "lemon_new": (5892, 0),
    "ecspell_law_train": (1960, 0),
    "ecspell_med_train": (3000, 0),
    "ecspell_odw_train": (1720, 0),
    **dict.fromkeys(expand("ecspell_test"), (500, 0)),
    "mcscset_valid": (19_652, 0),
    "mcscset_test": (19_650, 0),
    "tatoeba": (26_388, 0),
    "tnews": (30_000, 0),
    "thucnews": (20_000, 0),
    "wikipedia": (848, 0),
    "prc_laws": (19_737, 0),
}


@pytest.mark.public_data
@pytest.mark.parametrize("name", ROWS)
def test_row_counts(name):
    reader = Reader(Source(name, clean=PUBLIC_SETS[name].clean))
    assert (len(list(reader)) + len(reader.skipped), len(reader.skipped)) == ROWS[name]


@pytest.mark.public_data
def test_official_sighan15_agrees_with_the_extracted_pairs():
    names = "sighan15_official", "sighan15_traditional"
    rows = list(zip(*(Reader(Source(name)) for name in names), strict=True))
    # The extracted pairs mend two slips of the truth file, and have 儿 for one typed ㄦ.
    assert sum(a.target == b.target for a, b in rows) == 1098
    assert sum(a.source == b.source for a, b in rows) == 1099
