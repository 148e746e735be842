"""The answer key, and the string in which it travels inside a notebook."""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

from regbook.checks.answers import Answer, Kind, decode_answer, encode_answer, form_of
from regbook.checks.capture import notebook_names
from regbook.checks.workings.route import Route
from regbook.checks.workings.rules import Rule, RuleKind
from regbook.checks.workings.solution import UNKNOWN, Workings
from regbook.errors import RegbookError

KEY_FORMAT = 2
DEFAULT_TOLERANCE = 1e-4
_LARGEST_KEY = 200_000_000  # Unpacked. The grader also unpacks keys that students hand in.

# The captured value of each of a question's expressions.
Answers = dict[str, Answer]


class Demand(StrEnum):
    """What an answer is held to only if its prompt states it."""

    LIBRARY = "library"
    ERRORS = "errors"
    LABELS = "labels"
    ORDER = "order"
    CODING = "coding"
    REFERENCE = "reference"
    SEED = "seed"
    DIRECTION = "direction"
    LAYOUT = "layout"
    SPAN = "span"
    SCALE = "scale"
    BARE = "bare"
    COLOUR = "colour"
    LEGEND = "legend"
    GUIDE = "guide"
    BAND = "band"
    AXES = "axes"
    PIPELINE = "pipeline"
    QUANTILE = "quantile"
    METHOD = "method"


@dataclass(frozen=True)
class Section:
    """A place in a lesson."""

    lesson: str
    anchor: str
    title: str

    def url(self, site_url: str) -> str:
        return f"{site_url.rstrip('/')}/chapters/{self.lesson}.html#{self.anchor}".rstrip("#")


@dataclass(frozen=True)
class Mistake:
    name: str
    message: str
    see: Section | None = None
    answers: Answers = field(default_factory=dict)  # Only those that differ from the solution's.
    credit: float = 0  # The share of the points that it earns at least.
    words: list[str] = field(default_factory=list)  # Those of its code that the solution lacks.
    fewer: dict[str, int] = field(default_factory=dict)  # As for a slip.
    replaces: list[float] = field(default_factory=list)  # The solution's numbers for which it has others.


class Slip(NamedTuple):
    """What a checked value becomes through one small change to the solution's code."""

    signature: list[float]
    description: str
    number: int = 0  # The same for each check that this slip changes.
    words: Sequence[str] = ()  # Code that has this slip holds one of them.
    fewer: Mapping[str, int] | None = None  # What it leaves out, and how many the solution has.
    more: Mapping[str, int] | None = None  # The names that it puts in, likewise.


@dataclass(frozen=True)
class Question:
    id: str
    title: str
    points: float = 1
    written: bool = False
    checks: tuple[str, ...] = ()
    requirements: dict[str, str] = field(default_factory=dict)  # Expression: the sentence that states it.
    choices: tuple[str, ...] = ()
    tolerance: float = DEFAULT_TOLERANCE
    undecided: float = 0  # A wider tolerance, within which a person decides.
    absolute: float = 1e-10
    hidden: bool = False
    hints: tuple[str, ...] = ()
    answers: Answers = field(default_factory=dict)
    mistakes: tuple[Mistake, ...] = ()
    builds_on: tuple[str, ...] = ()  # The earlier questions whose answers its solution reads.
    demands: tuple[Demand, ...] = ()
    fewest_vertices: int = 0  # Of a line, where the prompt says so.
    rules: tuple[Rule, ...] = ()
    earlier: Answers = field(default_factory=dict)  # The small answers that it builds on, unless hidden.
    read_from: tuple[str, ...] = ()  # The models among them of which its answer is a quantity.
    workings: dict[str, Workings] = field(default_factory=dict)  # For each check.
    slips: dict[str, list[Slip]] = field(default_factory=dict)  # For each check.
    solution: str = ""  # Only where solutions are public.
    names_reused: bool = False  # A later cell of the assignment gives its names other values.

    @property
    def parts(self) -> tuple[str, ...]:
        """The expressions that share the points equally."""
        return self.checks or tuple(self.requirements)

    @property
    def judged(self) -> list[str]:
        return [*self.checks, *self.requirements]

    @property
    def expressions(self) -> list[str]:
        """All that is captured for the judge."""
        return [*self.judged, *self.read_from]

    def calls_like(self, check: str) -> list[str]:
        """The checks that call the same function as this one."""
        function, bracket, _ = check.partition("(")
        return [other for other in self.checks if bracket and other.startswith(function + bracket)]

    def route_to(self, check: str, cells: Sequence[str]) -> Route:
        beside = [name for other in self.checks for name in notebook_names(other)]
        return Route(notebook_names(check), cells, self.workings.get(check, UNKNOWN), beside)

    def for_students(self) -> "Question":
        if not self.hidden:
            return self
        forms: Answers = {name: form_of(self.answers[name]) for name in self.checks}
        return replace(
            self, answers=forms, mistakes=(), rules=(), earlier={}, read_from=(), workings={}, slips={}
        )


@dataclass(frozen=True)
class Key:
    assignment: str
    questions: dict[str, Question]
    edition: str = "2024"
    site_url: str | None = None
    # The instructor's data files by relative path: base64, or None if too large to travel in the notebook.
    files: dict[str, str | None] = field(default_factory=dict)
    file_digests: dict[str, str] = field(default_factory=dict)
    exam: bool = False  # The notebook gives no verdict and no hint. Every checked question is hidden.

    def foundations_of(self, question: Question) -> list[Question]:
        """All that a question builds on, directly or not, in the order of the assignment."""
        needed = set(question.builds_on)
        for other in reversed(self.questions.values()):
            if other.id in needed:
                needed.update(other.builds_on)
        return [other for other in self.questions.values() if other.id in needed]

    def for_students(self) -> "Key":
        if self.exam:
            bare = {
                id_: Question(id_, item.title, item.points, item.written, hidden=item.hidden)
                for id_, item in self.questions.items()
            }
            return replace(self, questions=bare)
        return replace(self, questions={id_: item.for_students() for id_, item in self.questions.items()})


def pack_key(key: Key) -> str:
    def encoded(answers: Answers) -> dict[str, Any]:
        return {name: encode_answer(answer, shorten=True) for name, answer in answers.items()}

    def encode(question: Question) -> dict[str, Any]:
        return {
            **vars(question),
            "answers": encoded(question.answers),
            "earlier": encoded(question.earlier),
            "workings": {name: vars(workings) for name, workings in question.workings.items()},
            "mistakes": [
                {**asdict(replace(mistake, answers={})), "answers": encoded(mistake.answers)}
                for mistake in question.mistakes
            ],
        }

    document = {
        **vars(key),
        "format": KEY_FORMAT,
        "questions": [encode(item) for item in key.questions.values()],
    }
    return base64.b64encode(zlib.compress(json.dumps(document, separators=(",", ":")).encode(), 9)).decode()


def unpack_key(packed: str) -> Key:
    try:
        document = json.loads(zlib.decompressobj().decompress(base64.b64decode(packed), _LARGEST_KEY))
    except (ValueError, zlib.error):
        raise RegbookError(
            "The set-up cell has been changed. Copy it from a fresh download of this notebook."
        ) from None
    if (version := document.pop("format")) > KEY_FORMAT:
        raise RegbookError("This notebook needs a newer regbook. Install the one that its course offers.")
    if version == 1:
        _upgrade_format_1(document)
    questions = [_decode_question(question) for question in document.pop("questions")]
    return Key(**document, questions={question.id: question for question in questions})


def _upgrade_format_1(document: dict[str, Any]) -> None:
    kinds = {
        "a single number": Kind.NUMBER,
        "True or False": Kind.TRUTH,
        "a string": Kind.STRING,
        "a set of values": Kind.SET,
        "a list of values": Kind.VECTOR,
        "a table": Kind.TABLE,
        "a fitted model": Kind.MODEL,
        "a figure": Kind.FIGURE,
    }
    for question in document["questions"]:
        for answer in question["answers"].values():
            if answer["kind"] == "Form":
                answer["holds"] = kinds[answer.pop("description")]
            elif answer["kind"] == "Model" and answer["scaled_estimates"]:
                answer["terms"] = []  # They named a pipeline's inputs, which its steps may have reordered.


def _decode_question(encoded: dict[str, Any]) -> Question:
    def decoded(answers: dict[str, Any]) -> Answers:
        return {name: decode_answer(answer) for name, answer in answers.items()}

    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in encoded.items()
    }
    fields["answers"], fields["earlier"] = decoded(encoded["answers"]), decoded(encoded.get("earlier", {}))
    fields["demands"] = tuple(map(Demand, encoded.get("demands", ())))
    fields["rules"] = tuple(
        Rule(check, RuleKind(kind), names) for check, kind, names in encoded.get("rules", ())
    )
    # They only explain, so what another version kept of them can be left.
    fields["workings"] = {
        name: Workings(**{part: item[part] for part in item.keys() & Workings.__annotations__})
        for name, item in encoded.get("workings", {}).items()
    }
    fields["slips"] = {
        name: [Slip(*item) for item in items] for name, items in encoded.get("slips", {}).items()
    }
    fields["mistakes"] = tuple(
        Mistake(
            **{**item, "see": item["see"] and Section(**item["see"]), "answers": decoded(item["answers"])}
        )
        for item in encoded["mistakes"]
    )
    return Question(**fields)
