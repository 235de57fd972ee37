"""All that a checkpoint needs in order to run. Flat, so that it also loads as remote code."""
