"""ASTE D2, or ASTE-Data-V2 (Xu et al., 2020): triplets on four SemEval sets, as Parquet."""

from conversion import convert

if __name__ == "__main__":
    convert("aste-d2", __doc__)
