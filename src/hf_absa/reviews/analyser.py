"""Runs the model on a chunk of texts, so that a bad text costs only itself."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import snapshot_download

from hf_absa.core.schema import Finding
from hf_absa.presets.assembly import ready_models, resolve
from hf_absa.registration import load_pipeline
from hf_absa.reviews.language import other_language
from hf_absa.reviews.source import ANALYSED, FAILED, OTHER_LANGUAGE

_CHECKPOINT_FILES = ("*.json", "*.safetensors", "*.tsv", "*.txt", "*.onnx", "*.model")


class Outcome(NamedTuple):
    status: str
    reason: str
    findings: list[Finding]


@dataclass(frozen=True)
class ModelChoice:
    model: str | None = None
    device: str | None = None
    backend: str = "auto"
    aspects: Sequence[str] = ()

    @property
    def name(self) -> str:
        return self.model or ("sagcn-small" if self.aspects else "bgat-gcn-small")

    def folder(self) -> Path:
        if (folder := Path(resolve(self.name))).is_dir():
            if not (folder / "config.json").is_file():
                raise ValueError(f"{folder} has no config.json. Give --model the folder of a checkpoint.")
            return folder
        remedy = f"Give --model a checkpoint's folder, a Hub id or one of: {', '.join(ready_models())}."
        if self.name.count("/") != 1:
            raise ValueError(f"There is no model {self.name!r}. {remedy}")
        try:
            return Path(snapshot_download(self.name, allow_patterns=list(_CHECKPOINT_FILES)))
        except (OSError, ValueError) as error:
            raise ValueError(f"Cannot fetch {self.name!r} ({type(error).__name__}). {remedy}") from error

    def digest(self) -> str:
        """Of the checkpoint's content: the same folder can be trained again, and a model can move."""
        folder, digest = self.folder(), hashlib.sha256()
        for path in sorted(path for pattern in _CHECKPOINT_FILES for path in folder.glob(pattern)):
            digest.update(file_digest(path).encode())
        return digest.hexdigest()


class Analyser:
    def __init__(self, choice: ModelChoice) -> None:
        options = {} if choice.device is None else {"device": choice.device}
        folder = str(choice.folder())
        try:
            self.pipe = load_pipeline(folder, backend=choice.backend, **options)
        except (RuntimeError, AssertionError) as error:  # PyTorch's ways to refuse a device
            raise ValueError(f"Cannot load {choice.name}: {error}. Check --model and --device.") from error
        self.language: str = self.pipe.processor.parser.spec["lang"]
        self.aspects = list(choice.aspects) or None
        if self.pipe.processor.given_aspects and not self.aspects:
            raise ValueError(f"{choice.name} classifies the aspects that it is given. Add --aspects.")
        if self.aspects and not self.pipe.processor.given_aspects:
            raise ValueError(f"{choice.name} finds aspects itself. Leave out --aspects, or --model.")

    def __call__(self, texts: Sequence[str]) -> list[Outcome]:
        own = self.language
        languages = [other_language(text, own) for text in texts]
        outcomes = iter(self._run([text for text, other in zip(texts, languages, strict=True) if not other]))
        return [
            Outcome(OTHER_LANGUAGE, f"the language looks like {other!r}; the model reads {own!r}", [])
            if other
            else next(outcomes)
            for other in languages
        ]

    def findings(self, texts: Sequence[str]) -> list[list[Finding]]:
        return self.pipe(texts, aspects=self.aspects)

    def _run(self, texts: Sequence[str]) -> list[Outcome]:
        try:
            return [Outcome(ANALYSED, "", found) for found in self.findings(texts)]
        except Exception as error:  # noqa: BLE001
            reason = f"{type(error).__name__}: {error}"
        if len(texts) > 1:
            return self._run(texts[: len(texts) // 2]) + self._run(texts[len(texts) // 2 :])
        try:
            self.findings([f"Good {self.aspects[0] if self.aspects else 'value'}."])
        except Exception as error:
            raise OSError(f"The model fails on every text ({reason}). Run again to resume.") from error
        return [Outcome(FAILED, reason, []) for _ in texts]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
