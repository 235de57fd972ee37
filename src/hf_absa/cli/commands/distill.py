"""Label raw reviews with teacher models, for train.py's --extra_train_file."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tqdm import tqdm

from hf_absa.registration import load_pipeline


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="reviews, in any form that `analyze` reads")
    parser.add_argument(
        "--teacher",
        action="append",
        required=True,
        help="a ready model, a folder or a Hub id; repeat it to average several. With a SAGCN teacher, the "
        "output holds the polarity of the aspects that the other teachers, or bgat-gcn-small, find",
    )
    parser.add_argument("--output", "-o", type=Path, required=True, help="a new JSON Lines file")
    parser.add_argument("--text-column", help="default: recognised from the contents")
    parser.add_argument("--device", help="such as cpu or cuda:0")


def run(arguments: argparse.Namespace) -> None:
    from hf_absa.data.tables import open_table
    from hf_absa.reviews.source import Selection
    from hf_absa.training.distillation import label_texts

    if arguments.output.exists():
        raise ValueError(f"{arguments.output} exists. Choose another --output.")
    table = open_table(arguments.file)
    reviews = Selection(arguments.text_column).settled(table).reviews(table)
    teachers = [load_pipeline(name, device=arguments.device) for name in arguments.teacher]
    classifiers = [teacher for teacher in teachers if teacher.processor.given_aspects]
    finders = [teacher for teacher in teachers if teacher not in classifiers]
    finders = finders or [load_pipeline("bgat-gcn-small", device=arguments.device)]

    rows: Counter[str] = Counter()
    texts = _usable_texts(reviews, finders[0].processor.parser.spec["lang"], rows)
    unfinished = arguments.output.with_name(f"{arguments.output.name}.unfinished")
    unfinished.parent.mkdir(parents=True, exist_ok=True)
    with unfinished.open("w", encoding="utf-8") as file:
        for record in tqdm(label_texts(texts, finders, classifiers), unit=" texts", disable=None):
            file.write(json.dumps(record) + "\n")
    unfinished.replace(arguments.output)
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in rows.items())
    print(f"Wrote {arguments.output}. Rows: {counts}.", file=sys.stderr)


def _usable_texts(reviews: Iterable[Any], language: str, rows: Counter[str]) -> Iterator[str]:
    from hf_absa.reviews.language import other_language

    seen = set()
    for review in reviews:
        outcome = review.status or ("repeated" if review.text in seen else None)
        outcome = outcome or ("in another language" if other_language(review.text, language) else "labelled")
        rows[outcome] += 1
        if outcome == "labelled":
            seen.add(review.text)
            yield review.text
