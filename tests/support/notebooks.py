"""Make and change notebooks as students do."""

import copy
import json
from pathlib import Path

SMALL_COURSE = Path(__file__).parent / "course"
# Of the small course's `homework`: 7 points are automatic, and 3 are for the written answer `cause`.
AUTOMATIC_POINTS = 7


def plain(notebook):
    return json.loads(json.dumps(notebook))


def worked(assignment, **sources):
    """The handed-out notebook with the solution typed in. `fit_answer="..."` types something else there."""
    notebook = plain(assignment.student)
    solutions = {cell.id: cell.source for cell in assignment.solution.cells}
    for item in notebook["cells"]:
        if item["metadata"].get("nbgrader", {}).get("solution"):
            item["source"] = solutions[item["id"]]
    for name, source in sources.items():
        cell(notebook, name.replace("_", "-"))["source"] = source
    return notebook


def cell(notebook, grade_id):
    return notebook["cells"][position(notebook, grade_id)]


def position(notebook, grade_id):
    ids = [item["metadata"].get("nbgrader", {}).get("grade_id") for item in notebook["cells"]]
    return ids.index(grade_id)


def code(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": [], "execution_count": None}


def markdown(source):
    return {"cell_type": "markdown", "source": source, "metadata": {}}


def insert(notebook, new_cell, *, above=None, below=None):
    place = position(notebook, above) if above else position(notebook, below) + 1
    notebook["cells"].insert(place, copy.deepcopy(new_cell))
    return notebook


def remove(notebook, grade_id):
    del notebook["cells"][position(notebook, grade_id)]
    return notebook


def strip_metadata(notebook):
    for item in notebook["cells"]:
        item["metadata"] = {}
        item.pop("id", None)
    return notebook


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def master_question(number, prompt, name, solution, settings=""):
    return (
        f"## {number}. The {name}\n\n{prompt}\n\n```{{code-cell}} python\n:tags: [answer]\n"
        f":question: {name}\n:check: [{name}]\n{settings}\n"
        f"### BEGIN SOLUTION\n{solution}\n### END SOLUTION\n```\n\n"
    )
