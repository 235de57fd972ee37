"""Entire-space ASOTE (Li et al.): SemEval sentences with and without triplets, as Parquet."""

from conversion import convert

if __name__ == "__main__":
    convert("entire-space", __doc__)
