"""The files of the public corpora, each pinned to a commit and a checksum in sources.tsv."""

import csv
import hashlib
import http.client
import os
import urllib.request
import uuid
from functools import cache
from pathlib import Path

from huggingface_hub import cached_assets_path

MIRROR_VARIABLE = "HF_ABSA_MIRROR"
GITHUB = "https://raw.githubusercontent.com"


def fetch(repository: str, path: str) -> Path:
    """The file, from the mirror folder if one is named, else from GitHub through the cache."""
    commit, checksum = _pins()[repository, path]
    if mirror := os.environ.get(MIRROR_VARIABLE):
        file = Path(mirror, repository, path)
        if not file.is_file():
            raise FileNotFoundError(f"{MIRROR_VARIABLE} names {mirror}, which has no {repository}/{path}.")
        _verify(file.read_bytes(), checksum, str(file))
        return file
    file = cached_assets_path("hf-absa", "corpora") / checksum
    if not file.exists() or _checksum(file.read_bytes()) != checksum:
        url = f"{GITHUB}/{repository}/{commit}/{path}"
        try:
            with urllib.request.urlopen(url, timeout=60) as response:
                content = response.read()
        except (OSError, http.client.HTTPException) as error:
            raise OSError(f"Cannot download {url} ({error}). Offline, set {MIRROR_VARIABLE}.") from error
        _verify(content, checksum, url)
        unfinished = file.with_name(uuid.uuid4().hex)
        unfinished.write_bytes(content)
        unfinished.replace(file)
    return file


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _verify(content: bytes, checksum: str, origin: str) -> None:
    if _checksum(content) != checksum:
        raise ValueError(f"{origin} is not the published file: its SHA-256 should be {checksum}.")


@cache
def _pins() -> dict[tuple[str, str], tuple[str, str]]:
    lines = Path(__file__).with_name("sources.tsv").read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter="\t")
    return {(row["repository"], row["path"]): (row["commit"], row["sha256"]) for row in rows}
