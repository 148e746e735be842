"""`regbook init`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Copy the course into DIR, to change it and add to it.

    DIR gets the lessons, the masters of the assignments and the site's settings. No file is overwritten.
    """
    from regbook.authoring.scaffold import copy_course

    copy_course(folder)
    click.echo(f"Your course is in {folder}. Inside it, `regbook new NAME` starts an assignment of your own.")
