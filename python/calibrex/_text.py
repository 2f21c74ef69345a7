"""Users' text on its way to a terminal or into HTML."""

import html
import re
from collections.abc import Iterable, Sequence

# Those that a terminal would act on, or that reorder the text around them.
_COMMANDS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

_GOOD = "#00875f"
_DOUBTFUL = "#b07800"
_BAD = "#d55e00"


class Html(str):
    """Markup of our own. Any other string is text."""


def printable(text: str) -> str:
    return _COMMANDS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def escaped(text: str) -> Html:
    if isinstance(text, Html):
        return text
    # A dollar sign in an element of its own cannot open a formula.
    return Html(html.escape(printable(text)).replace("$", "<span>$</span>"))


def badge(verdict: str, passed: bool) -> Html:
    colour = _GOOD if passed else _DOUBTFUL if verdict == "undecided" else _BAD
    return Html(f'<b style="color:{colour}">{escaped(verdict)}</b>')


def preformatted(text: str) -> Html:
    return Html(f'<pre style="white-space:pre-wrap;margin:0">{escaped(text)}</pre>')


def table(rows: Iterable[Sequence[str]], heading: Sequence[str] = (), align: str = "left") -> Html:
    """The first cell of each row is its heading."""

    def cell(tag: str, text: str) -> str:
        return f'<{tag} style="text-align:{align};vertical-align:top">{escaped(text)}</{tag}>'

    head = "".join(cell("th", text) for text in heading)
    body = "".join(
        f"<tr>{cell('th', first)}{''.join(cell('td', text) for text in rest)}</tr>"
        for first, *rest in rows
    )
    thead = f"<thead><tr>{head}</tr></thead>" if head else ""
    return Html(f"<table>{thead}<tbody>{body}</tbody></table>")


def paragraph(*parts: str) -> Html:
    return Html(f"<p>{''.join(map(escaped, parts))}</p>")


def output(*parts: str) -> str:
    """What a notebook shows. MathJax leaves it alone."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(escaped, parts))}</div>'
