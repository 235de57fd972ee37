"""Writes a checkpoint's files aside first, so that a full disk or a kill spares the ones already there."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from safetensors import SafetensorError
from transformers.utils import CONFIG_NAME


@contextmanager
def staged(target: str | os.PathLike) -> Iterator[Path]:
    """Yields an empty folder. Its files move into `target` once all of them are on the disk."""
    stage = Path(target, f".saving-{uuid.uuid4().hex}")
    stage.mkdir(parents=True)
    try:
        yield stage
        # The config goes last: without it, a first save that was cut short does not pass for a model.
        files = sorted(stage.iterdir(), key=lambda file: file.name == CONFIG_NAME)
        for file in files:
            file.chmod(stage.stat().st_mode & 0o666)  # safetensors makes its files private
            with file.open("r+b") as written:
                os.fsync(written.fileno())
        with ExitStack() as stack:
            for old in (Path(target, file.name) for file in files if os.name == "posix"):
                if old.exists():
                    stack.enter_context(old.open("rb"))  # defers freeing it, which would slow the renames
            for file in files:
                file.replace(Path(target, file.name))
    except SafetensorError as error:
        raise OSError(f"Cannot write to {target}: {error}") from error
    finally:
        shutil.rmtree(stage)
