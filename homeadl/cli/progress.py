"""Progress of long work, on a terminal only."""

from collections.abc import Iterator
from contextlib import contextmanager

from homeadl.progress import Report


@contextmanager
def progress() -> Iterator[Report]:
    """Yield ``report(stage, share)``, which draws a bar on stderr; ``share`` runs from 0 to 1."""
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:-1], TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda stage, share: bar.update(task, description=stage, completed=share)
