"""Standard input and pipes as files, since a table is read more than once."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from hf_absa.cli.review_options import existing


@contextmanager
def as_file(path: Path) -> Iterator[Path]:
    """`-` is standard input."""
    is_stdin = str(path) == "-"
    if is_stdin and sys.stdin.isatty():
        raise ValueError("There is nothing to read. Give the input as an argument, or pipe it in.")
    if not is_stdin and existing(path).is_file():
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "standard input" if is_stdin else path.name)
        with (
            nullcontext(sys.stdin.buffer) if is_stdin else path.open("rb") as source,
            copy.open("wb") as target,
        ):
            shutil.copyfileobj(source, target)
        yield copy
