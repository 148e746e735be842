"""Verdicts, hints and progress as HTML and as plain text."""

import html
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from regbook.checks.judge import Outcome, Verdict
from regbook.checks.key import Question, Section
from regbook.checks.lesson_link import lesson_in_work_folder

# A sign and words say what the colour says. Tints are translucent, to suit light and dark themes.
_LOOKS = {
    Outcome.CORRECT: ("✓", "Correct", "#009e73"),
    Outcome.NOT_ATTEMPTED: ("○", "Not attempted yet", "#888888"),
    Outcome.MISTAKE: ("✗", "A known mistake", "#e69f00"),
    Outcome.INCORRECT: ("✗", "Not right yet", "#d55e00"),
    Outcome.RECEIVED: ("●", "Received", "#0072b2"),
    Outcome.UNDECIDED: ("?", "The check could not decide", "#0072b2"),
}


@dataclass(frozen=True)
class Panel:
    """What a notebook shows: HTML where it can, else text."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


@dataclass(frozen=True)
class RichText:
    """Text with formulas or code, which a notebook shows as Markdown."""

    text: str
    markdown: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.markdown


def inline_html(text: str) -> str:
    """Escape text, and keep its `code` and *emphasis*."""
    pieces = html.escape(text, quote=False).split("`")
    for position, piece in enumerate(pieces):
        if position % 2 and position < len(pieces) - 1:
            pieces[position] = f"<code>{piece}</code>"
        else:
            emphasised = re.sub(r"(?<![\w*])\*{1,2}(\w[^*]*?)\*{1,2}(?![\w*])", r"<em>\1</em>", piece)
            # Apart from its neighbours, a dollar sign does not start a formula.
            pieces[position] = re.sub(r"\\?\$", "<span>$</span>", emphasised)
    return "".join(pieces)


def verdict_heading(outcome: Outcome) -> str:
    return _LOOKS[outcome][1]


def verdict_panel(question: Question, verdict: Verdict, site_url: str | None) -> Panel:
    sign, heading, colour = _LOOKS[verdict.outcome]
    text = [f"{heading}. {verdict.message}".strip()]
    body = f"<strong>{sign} {heading}.</strong> {inline_html(verdict.message)}"
    if verdict.mistake and (section := verdict.mistake.see):
        link, title = _link_to(section, site_url), html.escape(section.title)
        text.append(f"See the lesson: {section.title}" + (f" ({link})" if link else ""))
        anchor = f'<a href="{html.escape(link)}" target="_blank">{title}</a>' if link else title
        body += f"<div>See the lesson: {anchor}</div>"
    if verdict.outcome not in (Outcome.CORRECT, Outcome.RECEIVED):
        if question.hints:
            text.append(f'For a hint, run regbook.hint("{question.id}").')
        body += _folded_help(question)
    return Panel("\n".join(text), _box(body, colour))


def hint_panel(question: Question, count: int) -> Panel:
    if not question.hints:
        return notice_panel("This question has no hints.")
    hints = question.hints[:count]
    lines = [f"Hint {number} of {len(question.hints)}: {hint}" for number, hint in enumerate(hints, 1)]
    if question.solution and count >= len(question.hints):
        lines.append(_way_to_solution(question))
    return Panel(
        "\n".join(lines), _box("".join(f"<div>{inline_html(line)}</div>" for line in lines), "#0072b2")
    )


def notice_panel(message: str) -> Panel:
    return Panel(message, _box(inline_html(message), "#888888"))


def solution_page(text: str, *, is_code: bool) -> RichText:
    if not is_code:
        return RichText(text, text)
    advice = "Copy this into your answer cell and run it. The questions below then build on it."
    return RichText(f"{advice}\n\n{text}", f"{advice}\n\n````python\n{text}\n````")


def progress_panel(
    questions: Sequence[Question], verdicts: Mapping[str, Verdict], checked: Mapping[str, Verdict]
) -> Panel:
    """`verdicts` are on the answers as they are now, and `checked` is what each check last said."""
    judged = [item for item in questions if not (item.written or item.hidden)]
    correct = [item for item in judged if verdicts[item.id].outcome is Outcome.CORRECT]
    earned = sum(item.points * verdicts[item.id].credit for item in judged)
    points = f"{round(earned, 2):g} of {sum(item.points for item in judged):g} points"
    summary = f"{len(correct)} of {len(judged)} checked questions correct: {points}."
    lines, rows = [summary], []
    for question in questions:
        sign, state = _state_of(question, verdicts.get(question.id), checked.get(question.id))
        lines.append(f"  {question.title}: {state}")
        cells = (inline_html(question.title), f"{sign} {inline_html(state)}")
        rows.append("".join(f'<td style="text-align:left">{cell}</td>' for cell in cells))
    table = "".join(f"<tr>{row}</tr>" for row in rows)
    colour = _LOOKS[Outcome.CORRECT if len(correct) == len(judged) else Outcome.RECEIVED][2]
    return Panel("\n".join(lines), _box(f"<strong>{summary}</strong><table>{table}</table>", colour))


def _state_of(question: Question, verdict: Verdict | None, checked: Verdict | None) -> tuple[str, str]:
    if verdict is None:
        compare = f' Then compare with `regbook.solution("{question.id}")`.' if question.solution else ""
        return "✎", f"Written answer, not checked: see that you have written it.{compare}"
    sign, state, _ = _LOOKS[verdict.outcome]
    if question.hidden:
        return sign, f"{state} (marked after you hand in)"
    if checked and checked.outcome is Outcome.CORRECT is not verdict.outcome:
        return "↻", "Changed since its check said Correct. Run its cells again"
    return sign, f"{state} (partly right)" if 0 < verdict.credit < 1 else state


def _link_to(section: Section, site_url: str | None) -> str | None:
    return section.url(site_url) if site_url else lesson_in_work_folder(section)


def _way_to_solution(question: Question) -> str:
    return f'To see the solution, run `regbook.solution("{question.id}")` in a new cell.'


def _folded_help(question: Question) -> str:
    """Each hint holds the next, so they open one at a time."""
    steps = [
        (f"Hint {number} of {len(question.hints)}", hint) for number, hint in enumerate(question.hints, 1)
    ]
    if question.solution:
        steps.append(("Still stuck?", _way_to_solution(question)))
    folded = ""
    for title, text in reversed(steps):
        summary = f'<summary style="cursor:pointer;display:list-item">{title}</summary>'
        folded = f'<details style="margin-top:.3em">{summary}<div>{inline_html(text)}</div>{folded}</details>'
    return folded


def _box(body: str, colour: str) -> str:
    style = f"border-left:4px solid {colour};background:{colour}1a;padding:.5em .8em;line-height:1.5"
    return f'<div class="regbook-check" style="{style}">{body}</div>'
