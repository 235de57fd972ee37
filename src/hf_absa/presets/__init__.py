"""The ready models, and the parser and lexicon that new models start with."""
