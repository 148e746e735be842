"""The ids of a handed-out notebook's cells. Gradebooks store them, so they never change."""

from regbook.checks.key import Question

START_ID = "regbook-start"
WRITTEN_STUB = "*Double-click here and write your answer.*"


def answer_id(question: Question) -> str:
    """nbgrader's id of the cell that holds the answer. The points are under the question's own id."""
    return question.id if question.written else f"{question.id}-answer"
