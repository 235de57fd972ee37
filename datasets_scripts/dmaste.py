"""DMASTE (Xu et al., 2023): triplets, some implicit, in eight Amazon categories, as Parquet."""

from conversion import convert

if __name__ == "__main__":
    convert("dmaste", __doc__)
