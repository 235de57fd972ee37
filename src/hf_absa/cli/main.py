"""Finds the command, runs it, and turns a user's error into a message."""

import argparse
import importlib
import logging
import os
import pkgutil
import sys
from collections.abc import Sequence

import transformers

from hf_absa.cli import commands


def main(command_line: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(command_line)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("hf_absa").setLevel(logging.INFO)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return arguments.run(arguments) or 0
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # as after `| head`
        return 1
    except (ImportError, OSError, ValueError) as error:
        print(f"error: {' '.join(str(error).split())}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="hf-absa", description="What reviews praise and complain about.")
    choices = parser.add_subparsers(required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{found.name}")
        options = choices.add_parser(found.name, help=command.__doc__, description=command.__doc__)
        command.add_arguments(options)
        options.set_defaults(run=command.run)
    return parser
