"""Pictures of what a model sees in one sentence."""

from hf_absa.plots.figure import plot_sentence

__all__ = ["plot_sentence"]
