"""`regbook verify`."""

import click

from regbook.cli.build import counties_option
from regbook.errors import RegbookError


@click.command()
@click.argument("assignments", metavar="[ASSIGNMENT]...", nargs=-1)
@counties_option
def verify(assignments: tuple[str, ...], counties: str) -> None:
    """Prove assignments sound (all, if none is named).

    The solution earns everything, also in the grader's sandbox, the blank nothing, each alternative passes,
    each mistake draws its own message, and the student version holds no solution. A note names a check
    that lets a wrong answer pass.
    """

    from regbook.authoring.course import find_course
    from regbook.authoring.masters.assignment import build_assignment
    from regbook.authoring.masters.master import read_master
    from regbook.authoring.masters.verify import find_further_problems, find_loose_checks, find_problems
    from regbook.authoring.parallel import in_parallel
    from regbook.grading.trial_of_master import try_in_sandbox

    course = find_course()

    def report(name: str) -> tuple[bool, str]:
        master = None
        try:
            master = read_master(course.master(name), counties)
            assignment = build_assignment(course, name, counties)
        except RegbookError as error:
            further = find_further_problems(master, course, counties) if master else []
            return False, "\n".join(map(str, [error, *further]))
        notes = find_loose_checks(master, assignment.key)
        if problems := find_problems(assignment, course):
            return False, "\n".join(map(str, [*problems, *notes]))
        try:
            try_in_sandbox(course, name, counties)
        except RegbookError as error:
            return False, str(error)
        questions = assignment.key.questions.values()
        written, mistakes = (
            sum(item.written for item in questions),
            sum(len(item.mistakes) for item in questions),
        )
        summary = (
            f"{name}: sound ({len(questions) - written} checked, {written} written, {mistakes} mistakes)"
        )
        return True, "\n".join([*map(str, notes), summary])

    failures = 0
    for is_sound, text in in_parallel(report, list(assignments or course.masters)):
        click.echo(text, err=not is_sound)
        failures += not is_sound
    if failures:
        raise SystemExit(1)
