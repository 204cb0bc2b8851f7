"""The ``homeadl`` command.

Each subcommand is the ``command`` of a module here. Those modules import their heavy libraries
inside the function, so that ``--help`` is instant and the daemon never loads scikit-learn.
"""

from importlib import import_module
from typing import Any

import click

from homeadl.errors import HomeadlError

_MODULES = {
    "demo": "demo",
    "run": "run",
    "doctor": "doctor",
    "import": "import_",
    "export": "export",
    "replay": "replay",
    "train": "train",
    "label": "label",
    "evaluate": "evaluate",
    "models": "models",
    "sensors": "sensors",
    "meds": "meds",
    "backup": "backup",
    "restore": "restore",
    "erase": "erase",
    "wearable": "wearable",
}


class _Commands(click.Group):
    """Loads a subcommand when it is called, and turns its errors into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = import_module(f"homeadl.cli.{_MODULES[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, click.exceptions.NoArgsIsHelpError):
            raise
        except click.UsageError as error:
            hint = f"see '{(error.ctx or ctx).command_path} --help'"
            raise click.UsageError(f"{error.format_message().rstrip('.')}; {hint}") from error
        except HomeadlError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            subject = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{subject}{error.strerror or error}") from error


@click.group("homeadl", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="homeadl")
def main() -> None:
    """Activities of daily living and medication timing from a home's own sensors."""
