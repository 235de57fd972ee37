"""Bytes into text, for files in any encoding, gzipped or not."""

import gzip
import io
from itertools import islice
from pathlib import Path
from typing import IO, TextIO, cast

import chardet

_HEAD_BYTES, _SAMPLE_LINES = 1 << 16, 5000
# What spreadsheets and survey tools write. Rarer code pages would win ties on short English files.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman", "koi8-r"),
    *("cp874", "cp932", "cp949", "gb18030", "big5hkscs", "euc-jp"),
    *(f"cp{page}" for page in range(1250, 1257)),
)


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """The whole file, with `\\n` for every line end."""
    with open_text(Path(path), encoding or detect_encoding(Path(path))) as file:
        return file.read()


def open_text(path: Path, encoding: str) -> TextIO:
    """A byte that the encoding lacks becomes U+FFFD, so that it costs one character and not the file."""
    try:
        "".encode(encoding)
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from None
    return io.TextIOWrapper(open_bytes(path), encoding, errors="replace")


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def detect_encoding(path: Path) -> str:
    with open_bytes(path) as file:
        try:
            # Plain ASCII lines say nothing, and the first accent can come after a million of them.
            sample = file.read(_HEAD_BYTES) + file.readline()
            sample += b"".join(islice((line for line in file if not line.isascii()), _SAMPLE_LINES))
        except EOFError:
            raise ValueError(f"{path} is cut short. Export or download it again.") from None
    found = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise ValueError(f"{path} is not a text file. Save it as CSV, xlsx, JSON or Parquet.")
    return found
