"""ACL-14 tweets (Dong et al., 2014): targets with polarity, as Parquet."""

from conversion import convert

if __name__ == "__main__":
    convert("twitter", __doc__)
