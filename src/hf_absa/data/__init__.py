"""Labelled data: file formats, public corpora and splits."""
