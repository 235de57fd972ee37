"""This package, and the bare encoder that bounds its speed."""

import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from timing import milliseconds_for_one, per_second, seconds, serve, trained_per_second


def bare(encoder: str, texts: list[str]) -> dict:
    import torch
    from transformers import AutoModel, AutoTokenizer

    model, tokenizer = AutoModel.from_pretrained(encoder), AutoTokenizer.from_pretrained(encoder)

    @torch.inference_mode()
    def run(part: list[str]) -> None:
        part = sorted(part, key=len)
        for start in range(0, len(part), 16):
            model(**tokenizer(part[start : start + 16], padding=True, return_tensors="pt"))

    return {"per_second": per_second(run, texts)}


def triplets(texts: list[str], reviews: list[str], backend: str, model: str | None = None) -> dict:
    from hf_absa.registration import load_pipeline

    pipe = load_pipeline(model, backend=backend, device="cpu")
    result = {"per_second": per_second(pipe, texts), "one_ms": milliseconds_for_one(pipe, texts)}
    return result | ({"reviews_per_second": per_second(pipe, reviews)} if reviews else {})


def aspects(pairs: list[tuple[str, int, int, str]]) -> dict:
    from hf_absa.registration import load_pipeline

    inputs = [{"text": text, "aspects": [(start, end)]} for text, start, end, _ in pairs]
    return {"per_second": per_second(load_pipeline("sagcn-small", backend="onnx"), inputs)}


def training(encoder: str, lines: list[str], vocabulary_lines: list[str], bf16: bool | None) -> dict:
    """Leaves its model in `bert-base`, for timing."""
    from hf_absa.training.arguments import AbsaTrainingArguments, DataArguments, ModelArguments
    from hf_absa.training.run import train

    Path("train.txt").write_text("\n".join(lines))
    Path("dev.txt").write_text("\n".join(vocabulary_lines[:16]))
    with TemporaryDirectory(dir=".") as folder:
        arguments = AbsaTrainingArguments(
            output_dir=folder, num_train_epochs=1, bf16=bf16, save_strategy="no"
        )
        model, data = (
            ModelArguments(model_type="bgat-gcn", encoder=encoder),
            DataArguments(["train.txt"], ["dev.txt"]),
        )
        speed = trained_per_second(lambda: train(model, data, arguments), 16)
        Path("bert-base").mkdir(exist_ok=True)
        for file in Path(folder).iterdir():
            file.replace(Path("bert-base", file.name))
    return {"per_second": speed}


def start_up() -> dict:
    def process(script: str) -> float:
        return seconds(lambda: subprocess.run([sys.executable, "-c", script], check=True))

    first_result = "import hf_absa, transformers; transformers.pipeline('aspect-sentiment')('Good soup.')"
    times = [(process(first_result), process("import transformers.pipelines")) for _ in range(3)]
    ours, floor = map(median, zip(*times, strict=True))
    return {"seconds": ours, "ratio": ours / floor}


serve(globals())
