"""The real `datasets` client against a loopback Hub."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlparse

import datasets
import huggingface_hub.constants
import pytest

from hf_absa.data.hub_datasets import load_splits

COMMIT = "1" * 40
CARD = """---
configs:
- {config_name: hotels, data_files: [{split: train, path: hotels.csv}]}
- {config_name: cafes, data_files: [{split: train, path: cafes.csv}]}
---
"""
FILES = {
    "README.md": CARD.encode(),
    "hotels.csv": b"text,span,label,ordinal\nsoft towels,towels,positive,0\nWe left,,,\n",
    "cafes.csv": b"text,aspect,label\ncold tea,tea,NEG\n",
}


class Hub(BaseHTTPRequestHandler):
    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = urlparse(self.path).path
        name = path.rpartition("/")[2]
        if "/resolve/" in path and name in FILES:
            body = FILES[name]
        elif path.endswith(f"/tree/{COMMIT}") or "/paths-info/" in path:
            listing = [{"type": "file", "path": n, "size": len(b), "oid": COMMIT} for n, b in FILES.items()]
            body = json.dumps(listing).encode()
        elif path.startswith("/api/") and "/tree/" not in path:
            body = json.dumps({"id": "someone/labels", "sha": COMMIT}).encode()
        else:
            body = b""
        self.send_response(200 if body else 404)
        headers = {
            "X-Repo-Commit": COMMIT,
            "ETag": hashlib.sha1(body).hexdigest(),
            "Content-Length": len(body),
        }
        for header, value in (headers | ({} if body else {"X-Error-Code": "EntryNotFound"})).items():
            self.send_header(header, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    do_GET = do_HEAD = do_POST = answer


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    endpoint = f"http://127.0.0.1:{server.server_port}"
    settings = {
        datasets.config: {
            "HF_ENDPOINT": endpoint,
            "HF_HUB_OFFLINE": False,
            "HF_DATASETS_CACHE": tmp_path / "datasets",
            "DOWNLOADED_DATASETS_PATH": tmp_path / "downloads",
            "USE_PARQUET_EXPORT": False,
            "HF_UPDATE_DOWNLOAD_COUNTS": False,
        },
        huggingface_hub.constants: {
            "ENDPOINT": endpoint,
            "HUGGINGFACE_CO_URL_TEMPLATE": endpoint + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_OFFLINE": False,
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
        },
    }
    for module, values in settings.items():
        for name, value in values.items():
            monkeypatch.setattr(module, name, value)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield
    server.shutdown()
    server.server_close()


def test_a_hub_dataset_is_read_by_name_and_config(hub, terms):
    assert terms(load_splits("someone/labels:hotels")["train"]) == [[("towels", None, "positive")], []]
    assert terms(load_splits("someone/labels:cafes")["train"]) == [[("tea", None, "negative")]]
    with pytest.raises(ValueError, match="hotels"):
        load_splits("someone/labels")
