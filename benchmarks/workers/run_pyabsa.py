"""PyABSA on BERT-base. Its models are trained only briefly: their speed does not depend on their weights."""

import shutil
from pathlib import Path
from typing import Any

from timing import milliseconds_for_one, per_second, serve, trained_per_second


def _trainer(
    config: Any, trainer_class: Any, kind: str, encoder: str, train: list[str], test: list[str]
) -> Any:
    folder = Path("datasets", f"{kind}_rest")
    folder.mkdir(parents=True, exist_ok=True)
    for split, lines in (("train", train), ("test", test)):
        (folder / f"{split}.{kind}").write_text("\n".join(lines) + "\n")
    config.pretrained_bert, config.num_epoch, config.log_step, config.cache_dataset = encoder, 1, -1, False
    config.batch_size = 16
    return trainer_class(config=config, dataset=str(folder), checkpoint_save_mode=1, auto_device="cpu")


def training(encoder: str, lines: list[str], vocabulary_lines: list[str]) -> dict:
    from pyabsa import AspectSentimentTripletExtraction as aste

    shutil.rmtree("checkpoints", ignore_errors=True)
    config = aste.ASTEConfigManager.get_aste_config_english()
    speed = trained_per_second(
        lambda: _trainer(config, aste.ASTETrainer, "aste", encoder, lines, vocabulary_lines), 16
    )
    return {"per_second": speed}


def triplets(texts: list[str]) -> dict:
    from pyabsa import AspectSentimentTripletExtraction as aste

    model = aste.AspectSentimentTripletExtractor(
        str(max(Path("checkpoints").glob("emcgcn*"))), auto_device="cpu"
    )

    def predict(text: str) -> bool:
        # One at a time, because a list comes back with the wrong rows.
        try:
            model.predict(text, print_result=False)
        except (TypeError, RuntimeError, AssertionError):  # such as a pair of tags unseen in training
            return False
        return True

    readable = [text for text in texts if predict(text)]
    speed = per_second(lambda part: list(map(predict, part)), readable)
    return {"per_second": speed, "one_ms": milliseconds_for_one(predict, readable)}


def aspects(encoder: str, pairs: list[tuple[str, int, int, str]]) -> dict:
    from pyabsa import AspectPolarityClassification as apc

    config = apc.APCConfigManager.get_apc_config_english()
    config.model = apc.APCModelList.FAST_LSA_T_V2
    labels = ["Negative", "Neutral", "Positive"] * 6
    lines = [
        f"{t[:s]}$T${t[e:]}\n{t[s:e]}\n{label}" for (t, s, e, _), label in zip(pairs, labels, strict=False)
    ]
    model = _trainer(config, apc.APCTrainer, "apc", encoder, lines, lines).load_trained_model()
    marked = [f"{t[:s]}[B-ASP]{t[s:e]}[E-ASP]{t[e:]}" for t, s, e, _ in pairs]
    return {"per_second": per_second(lambda part: model.predict(list(part), print_result=False), marked)}


serve(globals())
