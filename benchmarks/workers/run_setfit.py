"""SetFit's two-model ABSA on MiniLM-L6."""

from typing import Any

from datasets import Dataset
from setfit import AbsaModel, AbsaTrainer, TrainingArguments
from timing import per_second, seconds, serve

Pair = tuple[str, int, int, str]


def _dataset(pairs: list[Pair]) -> Dataset:
    rows = [
        {"text": t, "span": t[s:e], "label": label, "ordinal": t[:s].count(t[s:e])}
        for t, s, e, label in pairs
    ]
    return Dataset.from_list(rows)


def _trainer(encoder: str, pairs: list[Pair], **options: Any) -> AbsaTrainer:
    model = AbsaModel.from_pretrained(encoder, encoder, spacy_model="en_core_web_sm")
    arguments = TrainingArguments(batch_size=16, report_to="none", save_strategy="no", **options)
    return AbsaTrainer(model, args=arguments, train_dataset=_dataset(pairs))


def triplets(encoder: str, pairs: list[Pair], texts: list[str]) -> dict:
    trainer = _trainer(encoder, pairs, max_steps=30, num_iterations=2)
    trainer.train()
    return {"per_second": per_second(lambda part: trainer.model.predict(list(part)), texts)}


def polarity(encoder: str, pairs: list[Pair], test_pairs: list[Pair], steps: int) -> dict:
    trainer = _trainer(encoder, pairs, max_steps=steps, num_iterations=20)
    elapsed = seconds(trainer.train_polarity)
    # Its own preparation leaves out aspects that miss spaCy's tokens, so it is scored on the rest.
    _, test = trainer.preprocess_dataset(
        trainer.model.aspect_model, trainer.model.polarity_model, _dataset(test_pairs)
    )
    predicted = trainer.model.polarity_model.predict(list(test["text"]))
    right = sum(found == gold for found, gold in zip(predicted, test["label"], strict=True))
    return {"accuracy": float(right / len(test)), "seconds": elapsed, "scored": len(test)}


serve(globals())
