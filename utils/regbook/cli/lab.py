"""`regbook lab`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--no-open", is_flag=True, help="Only fill the folder, to work in another editor.")
def lab(folder: Path | None, no_open: bool) -> None:
    """Put the lessons and exercises in DIR, and open JupyterLab there.

    DIR is my-work, unless you name another. A file that you have changed is never replaced. For a fresh
    copy of a notebook, rename or delete yours and run this again.
    """
    from regbook.authoring.course import find_course
    from regbook.authoring.delivery.work_folder import default_folder, fill

    course = find_course()
    folder = folder.resolve() if folder else default_folder(course)
    outcome = fill(folder, course)
    click.echo(f"Your lessons and exercises are in {click.format_filename(folder)}")
    if outcome.outdated:
        click.echo(
            f"The course has changed since you began {', '.join(outcome.outdated)}. Your work is kept. "
            "For the new version, rename your file and run this again."
        )
    if outcome.faults:
        click.echo("\n".join(["Some notebooks could not be made:", *outcome.faults]), err=True)
    if not no_open:
        from regbook.authoring.delivery.jupyter_lab import open_lab

        click.echo("Opening JupyterLab. To stop it, save your work and press Ctrl-C here.")
        open_lab(folder)
    if outcome.faults:
        raise SystemExit(1)
