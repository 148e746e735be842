"""What a prompt states beyond the values, and its answer is therefore held to."""

import re

from regbook.checks.answers import Model
from regbook.checks.key import Answers, Demand

_ROWS, _COLUMNS = r"\b(rows?|index|indexed)\b", r"\bcolumns?\b"
_WHICH = r"(that|this|the|the same|their original|\w+(cending|creasing))"
_START = r"([-−]?\d[\d,.]*|\w+ (smallest|lowest)( \S+){0,4})"
_STATED_BY = {
    Demand.ERRORS: r"standard errors|\bcovariance\b",
    Demand.LABELS: r"\b(labell?ed|indexed|keys|own names|as (its|the) index)\b",
    Demand.ORDER: rf"\bin {_WHICH} order\b|\bas they were\b|\b\w+est first\b|\bsorted (by|from)\b",
    Demand.CODING: r"\bnot cent(re|er)|\buncent(re|er)|\bwithout cent(r|er)|\bas they are\b",
    Demand.REFERENCE: r"\b(reference|base(line)? (level|group|category))s?\b|\bas (the|its) base(line)?\b",
    Demand.SEED: r"\brandom_state\b",
    Demand.DIRECTION: r"\b(horizontal|vertical) bar",
    Demand.LAYOUT: rf"{_ROWS}[^.]*{_COLUMNS}|{_COLUMNS}[^.]*{_ROWS}",
    Demand.SPAN: rf"\bfrom {_START} to |\d, (…|\.\.\.),? \d|\bown range\b",
    Demand.SCALE: r"\blog(arithmic)?[ -](\w+ )?(scale|axis|axes)|\b(axis|axes) (is |are )?logarithmic",
    Demand.LEGEND: r"\b(a|the) legend\b",
    Demand.GUIDE: r"\b(horizontal|vertical|reference|dashed|zero) lines?\b|\blines? at\b|\bthe diagonal\b",
    Demand.BAND: r"\bbands?\b|\bshaded?\b",
    Demand.AXES: r"\blabel (both|the|each|your)( two)? ax[ei]s\b|\blabell?ed axes\b|\baxis labels\b",
    Demand.QUANTILE: r"\bt\$?[ -](interval|distribution|quantile)",
    Demand.PIPELINE: r"\bpipeline\b",
}
_LIBRARIES = {"statsmodels": r"statsmodels|`smf?\.", "scikit-learn": r"scikit-learn|sklearn"}
_FREE_CHOICE = r"\b(either|any) library\b|\bmay use\b"


def stated_demands(prompt: str, solution: Answers) -> tuple[Demand, ...]:
    text = " ".join(prompt.replace("*", "").casefold().split())
    demands = [demand for demand, words in _STATED_BY.items() if re.search(words, text)]
    named = {library for library, words in _LIBRARIES.items() if re.search(words, text)}
    used = {answer.library for answer in solution.values() if isinstance(answer, Model)}
    if len(named) == 1 and named == used and not re.search(_FREE_CHOICE, text):
        demands.append(Demand.LIBRARY)
    return tuple(demands)
