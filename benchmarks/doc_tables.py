"""Writes measured tables into the docs, between `<!-- NAME -->` and `<!-- /NAME -->`."""

import platform
import re
from pathlib import Path

import torch

ROOT = Path(__file__).parents[1]


def write_table(page: str, name: str, rows: list[list[str]], note: str = "") -> None:
    lines = ["| " + " | ".join(row) + " |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])]
    table = "\n".join(lines + ["", note] * bool(note))
    print(table, end="\n\n")
    file = ROOT / "docs" / page
    place = re.compile(f"(<!-- {name} -->\n).*?(<!-- /{name} -->)", re.S)
    text, count = place.subn(lambda match: f"{match[1]}{table}\n{match[2]}", file.read_text(encoding="utf-8"))
    if count != 1:
        raise ValueError(f"{file} needs one place for the table {name}.")
    file.write_text(text, encoding="utf-8")


def hardware() -> str:
    processor = torch.cpu.get_capabilities().get("cpu_name", platform.machine())
    cores = torch.get_num_threads()
    return f"{cores} core{'s' * (cores > 1)} ({processor}, {torch.backends.cpu.get_cpu_capability()})"
