"""Markdown and code as HTML. Formulas are left marked for node/typeset.mjs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

TAG = re.compile(r"\\tag\{([\w.]+)\}")
_OPENS, _CLOSES = re.compile(r"\{|\\begin\b|\\left\b"), re.compile(r"\}|\\end\b|\\right\b")


def markdown(text: str, equations: Mapping[str, str] | None = None) -> Markup:
    """`equations` gives the page of each numbered one, to which its number then links."""
    html = _PARSER.render(text, {"equations": equations or {}})
    return Markup(re.sub(r'(href="[\w-]+)\.ipynb\b', r"\1.html", html))


def headings(text: str) -> list[tuple[str, Markup]]:
    """The anchor and the words of each section that starts in some Markdown."""
    found = re.findall(r'<h2 id="(.*?)">(.*?)</h2>', markdown(text))
    return [(anchor, Markup(words)) for anchor, words in found]


def listing(code: str, language: str = "python") -> Markup:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    coloured = highlight(code, lexer, HtmlFormatter(nowrap=True))
    return Markup(f'<pre class="code"><code>{coloured}</code></pre>')


def _fence(_: object, tokens: Sequence[Token], place: int, *rest: object) -> str:
    return str(listing(tokens[place].content, tokens[place].info.strip()))


def _text(_: object, tokens: Sequence[Token], place: int, options: object, env: Any) -> str:
    def linked(number: re.Match[str]) -> str:
        page = env["equations"].get(number[1])
        return f'<a href="{page}#equation-{number[1]}">{number[0]}</a>' if page else number[0]

    return re.sub(r"\(([\w.]+)\)", linked, escape(tokens[place].content, quote=False))


def _inline(_: object, tokens: Sequence[Token], place: int, *rest: object) -> str:
    return f"<tex-inline>{escape(tokens[place].content, quote=False)}</tex-inline>"


def _display(_: object, tokens: Sequence[Token], place: int, *rest: object) -> str:
    """The pieces and the number stand apart, so that they can wrap on a phone."""
    tex = escape(tokens[place].content, quote=False)
    pieces = "".join(f"<tex-display>{piece}</tex-display>" for piece in _pieces(TAG.sub("", tex)))
    numbers = "".join(f'<span id="equation-{tag}">({tag})</span>' for tag in TAG.findall(tex))
    return f'<span class="formula"><span>{pieces}</span> {numbers}</span>'


def _pieces(tex: str) -> Iterator[str]:
    """Cut at each wide space that lies within no brackets."""
    waiting: list[str] = []
    for part in re.split(r"\\q?quad\b", tex):
        waiting.append(part)
        piece = r"\quad".join(waiting)
        if len(_OPENS.findall(piece)) == len(_CLOSES.findall(piece)):
            yield piece
            waiting.clear()
    if waiting:
        yield piece


_PARSER = MarkdownIt().enable("table").use(anchors_plugin)
_PARSER.use(dollarmath_plugin, allow_space=False, allow_labels=False, double_inline=True)
_PARSER.add_render_rule("fence", _fence)
_PARSER.add_render_rule("text", _text)
_PARSER.add_render_rule("math_inline", _inline)
_PARSER.add_render_rule("math_inline_double", _display)
_PARSER.add_render_rule("math_block", _display)
