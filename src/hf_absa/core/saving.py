"""Writes a checkpoint's files aside first, so that a full disk or a kill spares the ones already there."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi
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
        _spare_foreign_code(files, Path(target))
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


class PushedAsSaved:
    """Replaces the stock `push_to_hub`, which would put a blank card over the generated one."""

    save_pretrained: Any

    def push_to_hub(
        self,
        repo_id: str,
        private: bool | None = None,
        token: str | bool | None = None,
        revision: str | None = None,
        subfolder: str | None = None,
        commit_message: str = "Upload an aspect-sentiment model",
        **upload_options: Any,
    ) -> Any:
        """Uploads what `save_pretrained` writes, in one commit. Other options go to `upload_folder`."""
        hub = HfApi(token=token)
        repo_id = hub.create_repo(repo_id, private=private, exist_ok=True).repo_id
        if revision is not None and not revision.startswith("refs/pr/"):
            hub.create_branch(repo_id, branch=revision, exist_ok=True)
        with tempfile.TemporaryDirectory() as folder:
            self.save_pretrained(folder)
            return hub.upload_folder(
                repo_id=repo_id,
                folder_path=folder,
                path_in_repo=subfolder,
                revision=revision,
                commit_message=commit_message,
                **upload_options,
            )


def is_code(file: Path) -> bool:
    return file.suffix == ".py" or file.name == "requirements.txt"


def take_hub_options(options: dict[str, Any]) -> dict[str, Any]:
    """Removes and returns the options of `save_pretrained` that are meant for `push_to_hub`."""
    names = ("private", "token", "revision", "commit_message", "commit_description", "create_pr")
    return {name: options.pop(name) for name in names if name in options}


def _spare_foreign_code(files: list[Path], target: Path) -> None:
    config = target / CONFIG_NAME
    if config.is_file() and b"remote.AspectSentimentPipeline" in config.read_bytes():
        return
    for file in filter(is_code, files):
        if (old := target / file.name).exists() and old.read_bytes() != file.read_bytes():
            raise FileExistsError(f"Saving would replace {old}. Give the checkpoint a folder of its own.")
