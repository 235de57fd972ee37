"""SemEval-2014 restaurant reviews (Pontiki et al., 2014): aspects with polarity, as Parquet."""

from conversion import convert

if __name__ == "__main__":
    convert("restaurant", __doc__)
