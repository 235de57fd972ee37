"""MAMS (Jiang et al., 2019): restaurant sentences whose aspects differ in polarity, as Parquet."""

from conversion import convert

if __name__ == "__main__":
    convert("mams", __doc__)
