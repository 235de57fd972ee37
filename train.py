"""Trains or fine-tunes either model. docs/training.md explains the arguments; --help lists them all.

accelerate launch train.py recipes/sagcn-small.yaml
accelerate launch train.py --model_name_or_path bgat-gcn-small --train_file mine.txt --output_dir out
"""

import logging
import sys

from hf_absa.training.arguments import AbsaTrainingArguments, DataArguments, ModelArguments
from hf_absa.training.recipes import parse_recipe
from hf_absa.training.run import train

logger = logging.getLogger("hf_absa")


def main() -> None:
    logging.basicConfig(format="%(message)s")
    try:
        model_args, data_args, training_args = parse_recipe(
            [ModelArguments, DataArguments, AbsaTrainingArguments]
        )
        logger.setLevel(logging.INFO if training_args.should_log else logging.ERROR)
        results = train(model_args, data_args, training_args)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    for split, sources in results.items():
        for source, metrics in sources.items():
            logger.info(
                "%s %s: %s",
                split,
                source,
                ", ".join(f"{name} {value:.3f}" for name, value in metrics.items()),
            )
    logger.info("The model is in %s.", training_args.output_dir)


if __name__ == "__main__":
    main()
