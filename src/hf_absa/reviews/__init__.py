"""From a review export to findings, topics and a report."""

from hf_absa.reviews.frames import analyze, assign_topics, find_topics, read_reviews, summarize, write_report

__all__ = ["analyze", "assign_topics", "find_topics", "read_reviews", "summarize", "write_report"]
