"""The compact parser and the lexicon that ship with the package."""

from pathlib import Path
from typing import Any

from hf_absa.core.lexicon import read_lexicon
from hf_absa.core.parsing import PARSER_FILES, Parser
from hf_absa.core.processing import AspectSentimentProcessor

ASSETS = Path(__file__).parent / "assets"
COMPACT_PARSER = ASSETS / "parser"
SENTICNET_6 = ASSETS / "senticnet6" / "lexicon.tsv"


def new_processor(
    tokenizer: Any,
    given_aspects: bool = False,
    parser: str | Path = COMPACT_PARSER,
    lexicon: str | Path = SENTICNET_6,
    **settings: Any,
) -> AspectSentimentProcessor:
    """A processor for a new model; `given_aspects` makes it SAGCN's.

    `parser` is an installed spaCy pipeline, its folder, or a folder that holds a checkpoint's parser.
    `lexicon` is a SenticNet polarity table, which only SAGCN uses.
    """
    files = [Path(parser, name) for name in PARSER_FILES]
    return AspectSentimentProcessor(
        tokenizer,
        Parser.load(*files) if files[0].is_file() else Parser.from_spacy(str(parser)),
        read_lexicon(lexicon) if given_aspects else None,
        given_aspects,
        **settings,
    )
