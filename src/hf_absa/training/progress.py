"""What a run keeps on disk until it finishes: resumable checkpoints, and the best weights so far."""

import json
import shutil
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.torch import load_file, save_file
from transformers import TrainerCallback

from hf_absa.core.saving import is_code
from hf_absa.training.lora import trainable_weights

FIRST_STAGE = "first-stage"
_RUN_FILE, _BEST_FILE = "unfinished-run.json", "best.safetensors"


def claim(folder: Path, run: dict[str, Any], resuming_by_hand: bool) -> None:
    """Marks the folder as this run's. Refuses one whose files the run would replace."""
    marker = folder / _RUN_FILE
    has_progress = last_checkpoint(folder) or last_checkpoint(folder / FIRST_STAGE)
    if not marker.exists() and not resuming_by_hand:
        if (folder / "config.json").exists():
            raise ValueError(f"{folder} already holds a model. Choose a new --output_dir.")
        if has_progress or any(map(is_code, folder.glob("*"))):
            raise ValueError(f"{folder} holds code or checkpoints of its own. Choose a new --output_dir.")
    elif has_progress and not resuming_by_hand:
        earlier = json.loads(marker.read_bytes())
        if changed := [name for name in run if earlier.get(name) != run[name]]:
            raise ValueError(
                f"{folder} holds an unfinished run with another {', '.join(changed)}. Repeat its "
                "arguments to resume it, or choose another --output_dir."
            )
    folder.mkdir(parents=True, exist_ok=True)
    marker.write_text(json.dumps(run), encoding="utf-8")


def release(folder: Path, keep_checkpoints: bool) -> None:
    (folder / _RUN_FILE).unlink()
    if not keep_checkpoints:
        (folder / _BEST_FILE).unlink(missing_ok=True)
        for leftover in [*folder.glob("checkpoint-[0-9]*"), *folder.glob(FIRST_STAGE)]:
            shutil.rmtree(leftover)


def last_checkpoint(folder: Path) -> str | None:
    """The newest that was written to the end: `Trainer` saves its state file last."""
    whole = [state.parent for state in folder.glob("checkpoint-[0-9]*/trainer_state.json") if _is_json(state)]
    return str(max(whole, key=lambda path: int(path.name.split("-")[1]))) if whole else None


class BestWeights(TrainerCallback):
    """Keeps the weights with the best dev score. Unlike `load_best_model_at_end`, it needs no checkpoint."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / _BEST_FILE

    def on_evaluate(self, args: Any, state: Any, control: Any, metrics: Any = None, **kwargs: Any) -> None:
        if args.should_save and metrics["eval_score"] >= self._best_score():
            self._file.parent.mkdir(parents=True, exist_ok=True)
            unfinished = self._file.with_suffix(".unfinished")
            save_file(trainable_weights(kwargs["model"]), unfinished, {"score": repr(metrics["eval_score"])})
            unfinished.replace(self._file)

    def forget(self) -> None:
        self._file.unlink(missing_ok=True)

    def restore(self, model: Any) -> None:
        if self._file.exists():
            model.load_state_dict(load_file(self._file), strict=False)

    def _best_score(self) -> float:
        if not self._file.exists():
            return -1.0
        with safe_open(self._file, "pt") as file:
            return float(file.metadata()["score"])


def _is_json(file: Path) -> bool:
    return file.read_bytes().rstrip().endswith(b"\n}")
