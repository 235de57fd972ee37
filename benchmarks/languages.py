"""Trains German models with spaCy's German pipeline and with no parser, for the table in docs/training.md.

python -m spacy download de_core_news_sm && python benchmarks/languages.py
"""

import sys
from tempfile import TemporaryDirectory

from doc_tables import ROOT, write_table

from hf_absa.training.arguments import AbsaTrainingArguments, DataArguments, ModelArguments
from hf_absa.training.run import train

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NOTE = (
    "`python benchmarks/languages.py` trains on `examples/german.csv` and tests on other sentences in "
    "`benchmarks/data/german-test.csv`. Both are small, simple, and written and labelled by a model: they "
    "show that the path works, not how well."
)


def score(model_type: str, parser: str) -> str:
    files = DataArguments(
        [str(ROOT / "examples/german.csv")], test_file=[str(ROOT / "benchmarks/data/german-test.csv")]
    )
    with TemporaryDirectory() as folder:
        model = ModelArguments(model_type=model_type, encoder=ENCODER, parser=parser)
        arguments = AbsaTrainingArguments(
            output_dir=folder, save_strategy="no", per_device_train_batch_size=8
        )
        (metrics,) = train(model, files, arguments)["test"].values()
    return f"{100 * metrics['accuracy' if model_type == 'sagcn' else 'f1']:.0f}"


if __name__ == "__main__":
    parsers = {"`de_core_news_sm`": sys.argv[1] if sys.argv[1:] else "de_core_news_sm", "None": "blank:de"}
    rows = [[name, score("bgat-gcn", parser), score("sagcn", parser)] for name, parser in parsers.items()]
    write_table("training.md", "languages", [["Parser", "Triplet F1", "Polarity accuracy"], *rows], NOTE)
