"""report.html: one offline page, with the quotes behind every number."""
