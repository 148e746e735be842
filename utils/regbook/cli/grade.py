"""`regbook grade`."""

from pathlib import Path

import click

from regbook.cli.export import column_option, export_and_tell, given_roster, out_option, roster_option


@click.command()
@click.argument("assignment")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@out_option
@roster_option
@column_option
@click.option("--jobs", type=click.IntRange(1), help="Submissions at a time.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Run the submissions on this Dask cluster.")
@click.option(
    "--cell-seconds",
    type=click.FloatRange(0, min_open=True),
    default=60,
    show_default=True,
    help="Time limit of a cell. A notebook gets ten times as much.",
)
@click.option(
    "--no-sandbox", is_flag=True, help="Run students' code with all your rights. For macOS and Windows."
)
def grade(
    assignment: str,
    paths: tuple[Path, ...],
    out: Path,
    roster: Path | None,
    column: str | None,
    jobs: int | None,
    scheduler: str | None,
    cell_seconds: float,
    no_sandbox: bool,
) -> None:
    """Grade submissions into an nbgrader course, with feedback, grades.csv and a class report.

    PATH is a Canvas or Moodle zip, a notebook, or a folder of STUDENT.ipynb files or STUDENT/ folders.
    Only what has changed is graded again. Without PATH, earlier submissions are brought up to date.
    """
    from regbook.grading.execution.launch import warm_parent

    if not no_sandbox and not scheduler:
        warm_parent()  # It imports the students' libraries while this process imports its own.

    from regbook.grading.execution.job import Limits
    from regbook.grading.folder import Folder
    from regbook.grading.intake import open_submissions
    from regbook.grading.pipeline import Settings, course_of, grade_class
    from regbook.grading.scheme import is_plain_assignment

    # Whatever can be refused is refused before anything is written.
    folder = Folder(out.resolve(), assignment)
    if not is_plain_assignment(folder):
        course_of(folder)
    if not paths and not folder.students():
        raise click.UsageError("Name the submissions: a zip, a notebook or a folder.")
    class_list = given_roster(roster, column)
    secrets = (*{path if path.is_dir() else path.parent for path in paths}, *([roster] if roster else []))
    settings = Settings(jobs, scheduler, not no_sandbox, Limits(cell_seconds), secrets)
    with open_submissions(paths, folder) as intake, folder.locked():
        summary = grade_class(folder, intake.submissions, settings)
        for notice in (*intake.notices, *summary.notices):
            click.echo(notice, err=True)
        export_and_tell(folder, class_list, rewrite_feedback=False)
