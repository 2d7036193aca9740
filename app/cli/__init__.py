"""The command line. Commands import what they need when they run, so that `--help` is instant."""

import io
import sys
from typing import Any

import click

from loanscope.cldf.errors import InputError
from loanscope.cli import acoustics, build, check, compare, export, release, reproduce, serve


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="loanscope")
def main() -> None:
    """From wordlists to loanwords, donors and a classification of varieties.

    To see it work, with no network: loanscope serve example
    """
    if isinstance(sys.stdout, io.TextIOWrapper):  # which may be set to an encoding without IPA
        sys.stdout.reconfigure(errors="backslashreplace")


for module in (build, serve, check, compare, reproduce, export, release, acoustics):
    main.add_command(module.command)
