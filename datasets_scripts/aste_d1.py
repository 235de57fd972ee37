"""ASTE D1 (Wu et al., 2020): triplets on four SemEval sets, as Parquet."""

from conversion import convert

if __name__ == "__main__":
    convert("aste-d1", __doc__)
