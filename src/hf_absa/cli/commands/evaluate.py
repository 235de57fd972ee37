"""Score a model on labelled data, and list its errors."""

import argparse
import json
import sys
from typing import Any

from hf_absa.backends.pipeline import BACKENDS
from hf_absa.registration import load_pipeline


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="a ready model, a checkpoint's folder or a Hub id")
    parser.add_argument("file", help="a file of labels, or the name of a public corpus for its test split")
    parser.add_argument("--json", action="store_true", help="print one JSON object, with every error")
    parser.add_argument("--errors", type=int, default=10, help="how many errors to list (default: 10)")
    parser.add_argument("--device", help="such as cpu or cuda:0")
    parser.add_argument("--backend", choices=BACKENDS, default="torch")


def run(arguments: argparse.Namespace) -> None:
    from hf_absa.data.corpora import CORPORA, TEST, load_corpus
    from hf_absa.data.reading import read_examples
    from hf_absa.training.evaluation import evaluation_report
    from hf_absa.training.rows import check_scorable
    from hf_absa.training.scoring import run_and_compare

    examples = (
        load_corpus(arguments.file)[TEST] if arguments.file in CORPORA else read_examples(arguments.file)
    )
    pipe = load_pipeline(arguments.model, backend=arguments.backend, device=arguments.device)
    given_aspects = pipe.processor.given_aspects
    left_out = check_scorable(arguments.file, examples, given_aspects)
    report = evaluation_report(run_and_compare(pipe, examples), given_aspects)
    if arguments.json:
        print(json.dumps({"format_version": 1, "left_out": left_out, **report}, indent=2))
        return
    for reason, count in left_out.items():
        print(f"Left out {count} {reason}.", file=sys.stderr)
    _print(report, arguments.errors)


def _print(report: dict[str, Any], most_errors: int) -> None:
    print(f"{'texts':<18}{report['texts']}")
    for name, value in report.items():
        if isinstance(value, float):
            print(f"{name.replace('_', ' '):<18}{value:.3f}")
    print(f"\n{'':<10}precision  recall      f1  support")
    for name, row in (report["parts"] | report["labels"]).items():
        print(f"{name:<10}{row['precision']:9.3f}{row['recall']:8.3f}{row['f1']:8.3f}{row['support']:9}")
    shown = report["errors"][: max(0, most_errors)]
    print(f"\n{len(report['errors'])} texts have errors; {len(shown)} follow.")
    for error in shown:
        print(f"\n{error['text']!r}")
        for kind in ("missed", "wrong"):
            for found in error[kind]:
                print(f"  {kind:<7}{found['aspect']!r}, {found['opinion']!r}, {found['label']}")
