"""The `ingest` command. Each subcommand is the function of the same name in its own module."""

import gc
import io
import pkgutil
import sys
from typing import Any, NoReturn

import click

from ingest.errors import IngestError, Status

_COMMANDS = (
    "check",
    "build",
    "report",
    "export",
    "review",
    "pin",
    "detect",
    "init",
    "train",
    "confirm",
)


class _Commands(click.Group):
    """Loads only the command that is asked for, and is the one handler of users' mistakes."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = pkgutil.resolve_name(f"ingest.cli.{cmd_name}:{cmd_name}")
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            _stop("Interrupted. Finished work is kept.", Status.INTERRUPTED)
        except _mistakes() as error:
            _stop(f"Error: {error}", Status.USAGE)


def _mistakes() -> tuple[type[Exception], ...]:
    from editorial import EditorialError
    from orientation import ModelError
    from site_build.bundle import SiteError

    return IngestError, EditorialError, ModelError, SiteError


def _stop(message: str, status: Status) -> NoReturn:
    from ingest.wording import plain

    click.echo("\n".join(map(plain, message.split("\n"))), err=True)
    sys.exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="archive-ingest")
def main() -> None:
    """Turn a folder of scans into upright web images and a reading site."""
    # A build holds millions of small records and makes few cycles, so look for those seldom.
    gc.set_threshold(100_000)
    # A Windows log's code page lacks most scripts, and a file's name must not end the report.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
