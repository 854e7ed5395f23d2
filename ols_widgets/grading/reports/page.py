"""A web page that stands alone: it runs nothing, fetches nothing, and fits a phone."""

from collections.abc import Iterable
from html import escape

_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 50em; margin: 1.5em auto; padding: 0 1em;
  overflow-wrap: anywhere }
h1 { font-size: 1.5em; line-height: 1.25 }
h2 { font-size: 1.15em; margin: 1.8em 0 .4em; padding-top: .8em; border-top: 1px solid #8886 }
h3 { font-size: 1em; margin: 1.2em 0 .2em }
p, ul { margin: .5em 0 }
ul { padding-left: 1.3em }
img { max-width: 100% }
code, pre { font: .875em/1.45 ui-monospace, monospace }
pre { white-space: pre-wrap; background: #8882; padding: .5em .7em;
  margin: .4em 0; border-radius: 4px }
pre code { font-size: 1em }
blockquote { margin: .5em 0; padding: 0 .8em; border-left: 3px solid #8888 }
table { border-collapse: collapse; width: 100% }
th, td { border-bottom: 1px solid #8885; padding: .3em .8em .3em 0; text-align: left;
  vertical-align: top }
th { overflow-wrap: normal; min-width: 5em }
.command { user-select: all }
.marks { list-style: none; padding: 0 }
.marks li { padding-left: 1.3em; text-indent: -1.3em; margin: .25em 0 }
"""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def page(title: str, body: Iterable[str]) -> str:
    return (
        '<!DOCTYPE html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style>"
        f"<main><h1>{escape(title)}</h1>{''.join(body)}</main></html>"
    )


def element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"
