"""Folders in the Hugging Face cache that are built once."""

import hashlib
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from filelock import FileLock
from huggingface_hub import cached_assets_path

from hf_absa import core


def digest(contents: Iterable[Any]) -> str:
    """Of the given bytes and of the model code, which shapes everything that is cached."""
    hashed = hashlib.sha256()
    for content in (*contents, *map(Path.read_bytes, sorted(Path(core.__file__).parent.glob("*.py")))):
        hashed.update(content)
    return hashed.hexdigest()[:16]


def built_once(kind: str, name: str, key: str, build: Callable[[Path], Any]) -> Path:
    """Safe when several processes start together, and after one is killed."""
    folder = cached_assets_path("hf-absa", kind, name) / key
    if not folder.exists():
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                unfinished = folder.with_suffix(".unfinished")
                shutil.rmtree(unfinished, ignore_errors=True)
                unfinished.mkdir()
                build(unfinished)
                unfinished.rename(folder)
    return folder
