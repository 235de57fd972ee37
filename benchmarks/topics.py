"""Measures topics against the categories of SemEval-2016 restaurants.

    python benchmarks/topics.py ABSA16_Restaurants_Train_SB1_v2.xml EN_REST_SB1_TEST.xml.gold

Examples come from the first file, and the second is measured. To choose settings, give the train file twice.
"""

import argparse
import json
from xml.etree import ElementTree

import pandas as pd

from hf_absa import reviews

NAMES = ["food", "drinks", "service", "ambience", "location", "restaurant", "price"]
EXAMPLES_EACH = 10


def read(path: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The sentences, and their targets. A target's category is its entity; without one, it can be price."""
    sentences = list(ElementTree.parse(path).iter("sentence"))
    targets = []
    for row, sentence in enumerate(sentences):
        for opinion in sentence.iter("Opinion"):
            entity, attribute = opinion.attrib["category"].lower().split("#")
            aspect = None if opinion.attrib["target"] == "NULL" else opinion.attrib["target"]
            if aspect is None and attribute == "prices":
                entity = "price"
            elif aspect is None and entity == "restaurant":
                entity = "overall"
            targets.append(
                {"row": row, "aspect": aspect, "opinion": None, "label": "neutral", "gold": entity}
            )
    texts = pd.DataFrame({"text": [sentence.findtext("text") for sentence in sentences]})
    return texts, pd.DataFrame(targets).drop_duplicates()


def implicit_findings(texts: pd.DataFrame, targets: pd.DataFrame) -> pd.DataFrame:
    """The model's findings without an aspect, in sentences whose only category has no target."""
    findings, _ = reviews.analyze(texts)
    alone = targets.drop_duplicates("row", keep=False)
    gold = alone.loc[alone["aspect"].isna(), ["row", "gold"]]
    return findings[findings["aspect"].isna()].merge(gold, on="row")


def accuracy(findings: pd.DataFrame, topics: dict[str, list[str]], otherwise: str) -> dict[str, float]:
    assigned = reviews.assign_topics(findings, topics)
    right, placed = assigned["topic"] == assigned["gold"], assigned["topic"] != otherwise
    return {
        "count": len(assigned),
        "accuracy": right.mean(),
        "placed": placed.mean(),
        "right_when_placed": right[placed].mean(),
        "commonest_category": assigned["gold"].value_counts(normalize=True).max(),
    }


def purity(targets: pd.DataFrame) -> dict[str, float]:
    """How often a target's category is the commonest one of its discovered topic."""
    assigned = reviews.assign_topics(targets)
    placed = assigned[assigned["topic"] != "other"]
    agreeing = placed.groupby(["topic", "gold"]).size().groupby("topic").max()
    return {
        "aspect_strings": assigned["aspect"].nunique(),
        "topics": len(agreeing),
        "placed": len(placed) / len(assigned),
        "purity": agreeing.sum() / len(placed),
    }


def examples(path: str) -> dict[str, list[str]]:
    named = read(path)[1].dropna(subset="aspect")
    counts = named.assign(aspect=named["aspect"].str.lower().str.removesuffix("s")).value_counts(
        ["aspect", "gold"]
    )
    commonest = counts.reset_index().drop_duplicates("aspect").groupby("gold").head(EXAMPLES_EACH)
    return {name: list(commonest.loc[commonest["gold"] == name, "aspect"]) for name in NAMES}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("measured")
    arguments = parser.parse_args()
    texts, targets = read(arguments.measured)
    explicit, names = targets.dropna(subset="aspect"), {name: [] for name in NAMES}
    results = {
        "names only": accuracy(explicit, names, "other"),
        "names and examples": accuracy(explicit, examples(arguments.train), "other"),
        "implicit, names only": accuracy(implicit_findings(texts, targets), names, "overall"),
        "discovered": purity(explicit),
    }
    for name, figures in results.items():
        print(name, json.dumps({key: round(float(value), 3) for key, value in figures.items()}))


if __name__ == "__main__":
    main()
