"""Grade a class in this process, without the command line."""

from functools import partial

from regbook.grading.execution.job import Limits
from regbook.grading.folder import Folder
from regbook.grading.gradebook import read_standings
from regbook.grading.pipeline import Settings, grade_class
from regbook.grading.records import HandedFile, Student, Submission
from tests.support.notebooks import as_bytes


def submission(student, work):
    """`work` is a notebook, bytes, or a list of (file name, either)."""
    files = work if isinstance(work, list) else [("homework.ipynb", work)]
    handed = [HandedFile(name, partial(as_bytes, content)) for name, content in files]
    return Submission(Student(student), tuple(handed))


def grade(root, works, assignment="homework", limits=None, **settings):
    """The standings by student. The working folder must be the course."""
    folder = Folder(root, assignment)
    submissions = [submission(student, work) for student, work in works.items()]
    with folder.locked():
        summary = grade_class(folder, submissions, Settings(limits=limits or Limits(), **settings))
    return {standing.record.student.id: standing for standing in read_standings(folder, summary.overview)}


def notes_of(standing):
    return " ".join(note.text for note in standing.record.notes)


def result_of(standing, question, notebook="homework"):
    return standing.record.results[f"{notebook}/{question}"]
