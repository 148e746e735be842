"""What a prompt states beyond the values, and its answer is therefore held to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from regbook.checks.answers import Answer, Model, Plot, Table
from regbook.checks.key import Answers, Demand, Question
from regbook.checks.workings.rules import Rule, RuleKind, has_own_work
from regbook.checks.workings.vocabulary import READY_MADE

_ROWS, _COLUMNS = r"\b(rows?|index|indexed)\b", r"\bcolumns?\b"
_IN_SENTENCE = r"([^.]|\.(?=\S))*"
_WHICH = r"(that|this|the|the same|their original|\w+(cending|creasing))"
_START = r"([-−]?\d[\d,.]*|\w+ (smallest|lowest)( \S+){0,4})"
_LEAVE_OUT = r"(leave out|without|no|not (draw|show|plot|add))"
_STATED_BY = {
    Demand.ERRORS: r"(standard|ordinary|usual|classical|robust) errors|\bcovariance\b",
    Demand.LABELS: r"\b(labell?ed|indexed|keys|own names|same (labels|index)|(its|the) index)\b",
    Demand.ORDER: rf"\bin {_WHICH} order\b|\bas they were\b|\b\w+est first\b|\bsorted (by|from)\b",
    Demand.CODING: r"(?<!may )\b(un)?cent(r[ei]|er)|\bas they are\b",
    Demand.REFERENCE: r"\b(reference|base(line)? (level|group|category))s?\b|\bas (the|its) base(line)?\b",
    Demand.SEED: r"\brandom_state\b",
    Demand.DIRECTION: r"\b(horizontal|vertical) bar",
    Demand.LAYOUT: rf"{_ROWS}{_IN_SENTENCE}{_COLUMNS}|{_COLUMNS}{_IN_SENTENCE}{_ROWS}|\bits columns are",
    Demand.SPAN: rf"\bfrom {_START} to |\d, (…|\.\.\.),? \d|\bown range\b",
    Demand.SCALE: r"\blog(arithmic)?[ -](\w+ )?(scale|axis|axes)|\b(axis|axes) (is |are )?logarithmic",
    Demand.BARE: rf"\b{_LEAVE_OUT}( [\w']+){{0,3}} (points|scatter|constant|intercept|column of ones)\b",
    Demand.COLOUR: r"\bcolou?r(ed)?( \w+){0,2} by\b|\b(own|different|one|a) colou?rs? (for|to) each\b",
    Demand.LEGEND: r"\b(a|the) legend\b",
    Demand.GUIDE: r"\b(horizontal|vertical|reference|dashed|zero) lines?\b|\blines? at\b|\bthe diagonal\b",
    Demand.BAND: r"\b(bands?|shaded?|error bars?|whiskers?|intervals?)\b",
    Demand.AXES: r"\blabel (both|the|each|your)( two)? ax[ei]s\b|\blabell?ed axes\b|\baxis labels\b",
    Demand.QUANTILE: r"\bt\$?[ -](interval|distribution|quantile)",
    Demand.PIPELINE: r"\bpipeline\b",
}
# Often said once, for all questions.
_PLAIN_ERRORS = r"\b((ordinary|usual|classical|default)( standard)? errors|not robust)\b"
_LIBRARIES = {"statsmodels": r"statsmodels|`smf?\.", "scikit-learn": r"scikit-learn|sklearn"}
_FREE_CHOICE = r"\b(either|any) library\b|\bmay use\b"
_NOT_USING = r"\b([Ww]ithout( using| calling)?|(?<!need )(not|n't) (use|call))"
_BY_HAND = (
    rf"\b(by hand|from scratch|yourself|from (the|its|their) (formula|definition))"
    r"|numpy (only|alone)|only numpy"
    rf"|{_NOT_USING} (statsmodels|scikit-learn|sklearn|(a|any) (\w+ )?(library|ready-made))"
)
_NOT_CHANGING = (
    r"\b(not|n't|without) (chang|modif|alter|overwrit)|\bun(changed|touched)\b|\bas it (is|was)\b|\ba copy\b"
)


def stated_demands(prompt: str, solution: Answers, introduction: str = "") -> tuple[Demand, ...]:
    text = " ".join(prompt.replace("*", "").casefold().split())
    demands = [demand for demand, words in _STATED_BY.items() if re.search(words, text)]
    if Demand.ERRORS not in demands and re.search(_PLAIN_ERRORS, " ".join(introduction.split())):
        demands.append(Demand.ERRORS)
    if Demand.SPAN not in demands and any(_lists_grid(text, answer) for answer in solution.values()):
        demands.append(Demand.SPAN)
    named = {library for library, words in _LIBRARIES.items() if re.search(words, text)}
    used = {answer.library for answer in solution.values() if isinstance(answer, Model)}
    if len(named) == 1 and named == used and not re.search(_FREE_CHOICE, text):
        demands.append(Demand.LIBRARY)
    return tuple(demands)


def _lists_grid(text: str, answer: Answer) -> bool:
    """Whether it gives each horizontal value of a line, as in "0, 5, 10 and 20"."""
    lines = (
        [curve[:, 0] for curve in answer.curves if 2 < len(curve) < 20] if isinstance(answer, Plot) else []
    )
    return any(re.search(",? (and )?".join(re.escape(f"{x:g}") for x in line), text) for line in lines)


def with_exemptions(prompt: str, solution: Answers) -> Answers:
    """A sentence on the labels or the order of one value says nothing of another value's."""
    sentences = re.split(r"\. ", " ".join(prompt.split()))

    def is_exempt(name: str, demand: Demand) -> bool:
        stating = " ".join(one for one in sentences if re.search(_STATED_BY[demand], one.casefold()))
        meant = [other for other in solution if f"`{other}`" in stating]
        return bool(meant) and name not in meant

    return {
        name: replace(
            answer, exempt=tuple(one.value for one in (Demand.LABELS, Demand.ORDER) if is_exempt(name, one))
        )
        if isinstance(answer, Table)
        else answer
        for name, answer in solution.items()
    }


def stated_vertices(prompt: str) -> int:
    """Of "with at least 12 years of schooling", only the last words show that it is no grid."""
    least, text = r"(?:at least|no fewer than) (\d+)", " ".join(prompt.casefold().split())
    found = re.search(rf"\b(?:through|at|use|using) {least} |{least} (?:\w+ spaced )?(?:values|points)", text)
    return int(found[1] or found[2]) if found else 0


def stated_rules(prompt: str, question: Question, solution: Sequence[str]) -> Iterator[Rule]:
    """`solution` is the master's code, down to this question's."""
    text = " ".join(prompt.replace("*", "").split())
    lists = re.finditer(rf"{_NOT_USING} (?P<names>(\w+'s? |the )?`[^`]+`((,| or| nor|, or) `[^`]+`)*)", text)
    barred = [name for found in lists for name in re.findall(r"(\w+)(?:\([^`]*)?`", found["names"])]
    barred += ["round"] if re.search(r"\b(do not|don't|without) round", text, re.IGNORECASE) else []
    allowed = set(re.findall(r"\w+", " ".join(re.findall("`.+?`", text)))).difference(barred)
    on_changes = [part for part in re.split(r"[.;:] ", text) if re.search(_NOT_CHANGING, part, re.IGNORECASE)]
    for check in question.checks:
        route = question.route_to(check, solution)
        if barred:
            yield Rule(check, RuleKind.WITHOUT, barred)
        is_worked_out = has_own_work(route.steps) and READY_MADE.isdisjoint(route.final_words)
        if is_worked_out and re.search(_BY_HAND, text, re.IGNORECASE):
            yield Rule(check, RuleKind.BY_HAND, sorted(READY_MADE - route.words - allowed))
        if kept := [name for name in route.solution.inputs if f"`{name}`" in " ".join(on_changes)]:
            yield Rule(check, RuleKind.KEEPS_TABLES, kept)
        if on_changes and question.calls_like(check)[:1] == [check]:
            yield Rule(check, RuleKind.KEEPS_ARGUMENTS, [check.partition("(")[0]])
