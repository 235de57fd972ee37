"""The one-corpus tables: their rows and columns, and the figures that the papers give for them."""

from dataclasses import dataclass, field

SETS = ("14res", "14lap", "15res", "16res")
D1, D2 = ([f"aste-{version}/{name}" for name in SETS] for version in ("d1", "d2"))
POLARITY = ["laptop", "restaurant", "twitter"]
FULL = "full"


@dataclass(frozen=True)
class Table:
    """`variants` change the recipe's config; `published` has the paper's figures for each corpus."""

    recipe: str
    corpora: list[str]
    variants: dict[str, list[str]] = field(default_factory=lambda: {FULL: []})
    published: dict[str, list[str]] = field(default_factory=dict)

    @property
    def given_aspects(self) -> bool:
        return self.corpora == POLARITY


_TRIPLET_VARIANTS = {
    FULL: [],
    "without BiLSTM": ["use_bilstm=false"],
    "without the parse": ["use_parse=false"],
    "with the span head": ["use_span_head=true"],
}
TABLES = {
    "d2": Table(
        "papers/bgat-gcn",
        D2,
        _TRIPLET_VARIANTS,
        {
            FULL: ["73.00 70.15 71.55", "61.36 60.31 60.83", "55.52 62.53 58.81", "61.29 71.91 66.18"],
            "without BiLSTM": [
                "66.64 73.96 70.11",
                "61.67 58.60 60.10",
                "51.76 66.60 58.25",
                "63.71 71.54 67.40",
            ],
        },
    ),
    "d1": Table(
        "papers/bgat-gcn",
        D1,
        _TRIPLET_VARIANTS,
        {
            FULL: ["73.70 73.02 73.36", "62.26 54.38 58.05", "52.98 65.57 58.61", "66.85 71.60 69.14"],
            "without BiLSTM": [
                "72.11 72.70 72.40",
                "56.96 57.80 57.38",
                "55.74 61.06 58.28",
                "65.05 71.89 68.30",
            ],
        },
    ),
    "sagcn": Table(
        "papers/sagcn",
        POLARITY,
        {
            FULL: [],
            "without Sentic": ["use_sentic=false"],
            "without Aspect": ["use_aspect=false"],
            "without Semantic": ["use_semantic_module=false"],
            **{f"GCN depth {depth}": [f"gcn_layers={depth}"] for depth in (1, 3, 4)},
        },
        {
            FULL: ["83.06 79.69", "87.53 81.28", "77.97 76.62"],
            "without Sentic": ["82.12 78.51", "86.02 80.11", "76.37 75.12"],
            "without Aspect": ["82.86 79.14", "87.16 81.72", "77.21 75.89"],
            "without Semantic": ["81.12 77.81", "85.92 79.02", "75.73 74.10"],
        },
    ),
    "d2-roberta": Table("one-corpus/bgat-gcn", D2),
    "sagcn-roberta": Table("one-corpus/sagcn", POLARITY),
}
