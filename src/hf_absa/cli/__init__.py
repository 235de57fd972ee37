"""The `hf-absa` command: arguments, progress and exit codes. The only code that prints."""
