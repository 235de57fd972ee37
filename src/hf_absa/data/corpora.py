"""The public corpora, by name."""

from dataclasses import dataclass, replace

from hf_absa.data.examples import Example
from hf_absa.data.reading import read_examples
from hf_absa.data.sources import fetch

TRAIN, DEV, TEST = "train", "validation", "test"
Splits = dict[str, list[Example]]


@dataclass(frozen=True)
class Corpus:
    repository: str
    paths: dict[str, str]
    only_without_triplets: bool = False


def _three(pattern: str, dev: str = "dev") -> dict[str, str]:
    return {TRAIN: pattern.format("train"), DEV: pattern.format(dev), TEST: pattern.format("test")}


def _two(folder: str, train: str, test: str) -> Corpus:
    return Corpus(
        "songyouwei/ABSA-PyTorch", {TRAIN: f"datasets/{folder}/{train}", TEST: f"datasets/{folder}/{test}"}
    )


CORPORA = {
    "laptop": _two("semeval14", "Laptops_Train.xml.seg", "Laptops_Test_Gold.xml.seg"),
    "restaurant": _two("semeval14", "Restaurants_Train.xml.seg", "Restaurants_Test_Gold.xml.seg"),
    "twitter": _two("acl-14-short-data", "train.raw", "test.raw"),
    "mams": Corpus("siat-nlp/MAMS-for-ABSA", _three("data/MAMS-ATSA/raw/{}.xml", dev="val")),
}
for _name, _folder in {"14res": "res14", "14lap": "lap14", "15res": "res15", "16res": "res16"}.items():
    CORPORA[f"aste-d1/{_name}"] = Corpus("NJUNLP/GTS", _three(f"data/{_folder}/{{}}.json"))
    CORPORA[f"aste-d2/{_name}"] = Corpus(
        "xuuuluuu/SemEval-Triplet-data", _three(f"ASTE-Data-V2-EMNLP2020/{_name}/{{}}_triplets.txt")
    )
for _name in ("beauty", "electronics", "fashion", "home"):
    CORPORA[f"dmaste/{_name}"] = Corpus("NJUNLP/DMASTE", _three(f"dataset/{_name}/{{}}.txt"))
for _name in ("book", "grocery", "pet", "toy"):
    # These have no training split. Their dev files serve as tests, so that nothing is selected on them.
    CORPORA[f"dmaste/{_name}"] = Corpus("NJUNLP/DMASTE", {TEST: f"dataset/{_name}/dev.txt"})
for _name, _folder in {"14res": "rest14", "14lap": "lapt14"}.items():
    _corpus = Corpus(
        "l294265421/entire-space-aste", _three(f"data/ASOTE-v2/{_folder}/asote_gold_standard/{{}}.txt")
    )
    CORPORA[f"entire-space/{_name}"] = _corpus
    CORPORA[f"entire-space/{_name}-no-triplet"] = replace(_corpus, only_without_triplets=True)


def load_corpus(name: str) -> Splits:
    corpus = CORPORA[name]
    return {
        split: [
            replace(example, source=name)
            for example in read_examples(fetch(corpus.repository, path))
            if not (corpus.only_without_triplets and any(a.opinion for a in example.annotations))
        ]
        for split, path in corpus.paths.items()
    }
