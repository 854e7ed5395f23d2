"""What a student gets back, as a page or as a notebook. It holds no right answer and no test."""

import re
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import TYPE_CHECKING

from ols_widgets.assignments.script import MarkedAnswer
from ols_widgets.grading.arrange import arranged, own_work
from ols_widgets.grading.notebooks import Cell
from ols_widgets.grading.reports.page import element, page
from ols_widgets.grading.reports.spreadsheets import points_text
from ols_widgets.grading.review import inert, markdown_cell, notebook_text
from ols_widgets.grading.standing import Standing

if TYPE_CHECKING:
    from mistune import Markdown

_SIGNS = {"right": "✓", "follows": "→", "too rounded": "≈", "blank": "○"}


@dataclass(frozen=True)
class Remark:
    """One answer, such as `b = [1, 2]`, and what it was told."""

    sign: str
    answer: str
    mistake: str
    message: str


@dataclass(frozen=True)
class Section:
    """One question. `asked` and `comments` are the instructor's Markdown."""

    title: str
    points: str
    asked: str
    work: list[Cell]
    remarks: list[Remark]
    comments: list[str]


class StudentFeedback:
    def __init__(self, standing: Standing, handed_in: list[Cell]) -> None:
        paper = standing.paper
        self._title = paper.title
        total = f"{points_text(standing.total)} of {paper.most:g} points"
        so_far = "" if standing.is_final else " so far. This is not final"
        self._opening = [
            f"Feedback for {standing.id}. You have {total}{so_far}.",
            *standing.remarks,
        ]
        cells = arranged(handed_in, paper)
        work = own_work(cells, paper)
        self._sections = [
            _section(standing, question, [cells[place] for place in work[question]])
            for question in paper.questions
        ]

    def page(self) -> str:
        body = [element("p", text) for text in self._opening]
        for section in self._sections:
            body += [element("h2", section.title), f"<p><b>{section.points}</b></p>"]
            body += [_markdown_html(section.asked)] if section.asked else []
            for cell in section.work:
                is_code = cell.kind == "code"
                body.append(
                    element("pre", cell.source.strip()) if is_code else _quoted(cell.source)
                )
            if section.remarks:
                body += ['<ul class="marks">', *map(_item, section.remarks), "</ul>"]
            for comment in section.comments:
                body += [element("h3", "Your instructor's comment"), _quoted(comment)]
        return page(self._title, body)

    def notebook(self) -> str:
        texts = ["\n\n".join([f"# {self._title}", *map(_literal, self._opening)])]
        for section in self._sections:
            texts.append(
                f"## {section.title}\n\n**{section.points}**\n\n{inert(section.asked)}".strip()
            )
            for cell in section.work:
                texts.append(_fenced(cell.source) if cell.kind == "code" else inert(cell.source))
            if section.remarks:
                texts.append("\n\n".join(map(_paragraph, section.remarks)))
            for comment in section.comments:
                with_breaks = inert(comment).replace("\n", "  \n")
                texts.append(f"**Your instructor's comment**\n\n{with_breaks}")
        return notebook_text(list(map(markdown_cell, texts)))


def _section(standing: Standing, question: str, work: list[Cell]) -> Section:
    most, score = standing.paper.questions[question], standing.scores[question]
    points = f"{points_text(score)} of {most:g} points"
    if score is None:
        points = f"Not marked yet ({most:g} points)"
    remarks = []
    if outcome := standing.result.outcomes.get(question):
        remarks = [_remark(mark, outcome.values.get(mark.name, "")) for mark in outcome.marks]
        if score != outcome.score:
            points += ", as set by your instructor"
    title = standing.paper.titles[question]
    asked = standing.result.asked.get(question, "")
    return Section(title, points, asked, work, remarks, standing.comments_on(question))


def _remark(mark: MarkedAnswer, value: str) -> Remark:
    answer = f"{mark.name} = {value}" if value else mark.name
    mistake = f"{mark.mistake_title}." if mark.mistake_title else ""
    return Remark(_SIGNS.get(mark.status, "✗"), answer, mistake, mark.message)


def _item(remark: Remark) -> str:
    answer = f"{element('code', remark.answer)}<br>" if remark.answer else ""
    mistake = f"{element('b', remark.mistake)} " if remark.mistake else ""
    return f"<li>{remark.sign} {answer}{mistake}{escape(remark.message)}</li>"


def _paragraph(remark: Remark) -> str:
    answer = f"{_literal(remark.answer)}  \n" if remark.answer else ""
    mistake = f"**{_literal(remark.mistake)}** " if remark.mistake else ""
    return f"{remark.sign} {answer}{mistake}{_literal(remark.message)}"


@cache
def _markdown() -> "Markdown":
    import mistune

    markdown = mistune.create_markdown(hard_wrap=True, plugins=["math", "table", "strikethrough"])
    # The page cannot typeset, so a formula stays as it was typed.
    assert isinstance(markdown.renderer, mistune.HTMLRenderer)
    markdown.renderer.register("inline_math", lambda _, text: element("code", f"${text}$"))
    markdown.renderer.register("block_math", lambda _, text: element("pre", text))
    return markdown


def _markdown_html(markdown: str) -> str:
    return str(_markdown()(markdown))


def _quoted(markdown: str) -> str:
    return f"<blockquote>{_markdown_html(markdown)}</blockquote>"


def _literal(text: str) -> str:
    """Plain text as Markdown that shows just that."""
    return re.sub(r"[\\`*_\[\]<>&$#|~]", lambda sign: f"&#{ord(sign[0])};", " ".join(text.split()))


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}python\n{code.strip()}\n{fence}"
