import hashlib
import runpy
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import datasets
import pytest

from hf_absa.data import sources
from hf_absa.data.corpora import CORPORA, load_corpus
from hf_absa.data.hub_datasets import load_splits

SCRIPTS = Path(__file__).parents[2] / "datasets_scripts"
CONTENT = b"Crisp fries####[([1], [0], 'POS')]\nAwful####[([-1], [0], 'NEG')]\nWe left####[]\n"
PINNED = [(corpus.repository, path) for corpus in CORPORA.values() for path in corpus.paths.values()]
REPOSITORY, PATH = PINNED[0]


def put(file, content=CONTENT):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return file


@pytest.fixture
def github(tmp_path, monkeypatch):
    """The folder that a loopback server shows in place of GitHub. Every pin is that of `CONTENT`."""
    for name in ("served", "assets"):
        (tmp_path / name).mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served"))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    pins = dict.fromkeys(PINNED, ("commit", hashlib.sha256(CONTENT).hexdigest()))
    monkeypatch.setattr(sources, "_pins", lambda: pins)
    monkeypatch.setattr(sources, "GITHUB", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(sources, "cached_assets_path", lambda *_: tmp_path / "assets")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv(sources.MIRROR_VARIABLE, raising=False)
    yield tmp_path / "served"
    server.shutdown()
    server.server_close()


def test_every_corpus_file_has_a_commit_and_a_checksum():
    assert {tuple(map(len, sources._pins()[key])) for key in PINNED} == {(40, 64)}


def test_a_file_is_downloaded_once(github):
    served = put(github / REPOSITORY / "commit" / PATH)
    assert sources.fetch(REPOSITORY, PATH).read_bytes() == CONTENT
    served.unlink()
    assert sources.fetch(REPOSITORY, PATH).read_bytes() == CONTENT


def test_a_damaged_cache_is_downloaded_again(github):
    put(github / REPOSITORY / "commit" / PATH)
    sources.fetch(REPOSITORY, PATH).write_bytes(CONTENT[:35])
    assert sources.fetch(REPOSITORY, PATH).read_bytes() == CONTENT


def test_a_changed_download_is_refused_and_not_kept(github, tmp_path):
    put(github / REPOSITORY / "commit" / PATH, b"changed")
    with pytest.raises(ValueError, match="not the published file"):
        sources.fetch(REPOSITORY, PATH)
    assert not list((tmp_path / "assets").iterdir())


def test_a_failed_download_names_the_mirror_variable(github):
    with pytest.raises(OSError, match=r"404.*HF_ABSA_MIRROR"):
        sources.fetch(REPOSITORY, PATH)


def test_a_mirror_replaces_the_download_and_is_checked_too(github, tmp_path, monkeypatch):
    put(github / REPOSITORY / "commit" / PATH)
    monkeypatch.setenv(sources.MIRROR_VARIABLE, str(tmp_path / "mirror"))
    with pytest.raises(FileNotFoundError, match=f"has no {REPOSITORY}"):
        sources.fetch(REPOSITORY, PATH)
    file = put(tmp_path / "mirror" / REPOSITORY / PATH)
    assert sources.fetch(REPOSITORY, PATH) == file
    put(file, b"changed")
    with pytest.raises(ValueError, match="not the published file"):
        sources.fetch(REPOSITORY, PATH)


def test_the_scripts_write_every_corpus(github, tmp_path, monkeypatch, capsys, offline_datasets):
    put(github / REPOSITORY / "commit" / PATH)
    sources.fetch(REPOSITORY, PATH)  # the cache goes by checksum, so it now holds every file
    output = tmp_path / "out"
    monkeypatch.syspath_prepend(SCRIPTS)
    monkeypatch.setattr(sys, "argv", ["script", "--output", str(output)])
    for script in SCRIPTS.glob("*.py"):
        runpy.run_path(str(script), run_name="__main__")

    assert all((output / name / "test.parquet").is_file() for name in CORPORA)
    printed = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["mams", "validation", "3", "2", "1", "0", "1"] in printed
    assert ["entire-space/14res-no-triplet", "test", "1", "0", "0", "0", "0"] in printed
    folder = str(output / "aste-d2/14res")
    assert datasets.load_dataset(folder)["validation"][0]["findings"][0]["aspect"] == "fries"

    def contents(splits):
        return {
            name: [(e.text, e.annotations, e.labels_implicit) for e in part] for name, part in splits.items()
        }

    assert contents(load_splits(folder)) == contents(load_corpus("aste-d2/14res"))
