"""Reports and curves: their numbers, and how a notebook or a paper shows them."""

import json
import math
import subprocess
import sys
from fractions import Fraction
from html.parser import HTMLParser

import calibrex as cx
import numpy as np
import pandas as pd
import pytest

HOSTILE = ["<script>alert(1)</script>", r"$\input{x}$ & 50%", "a\x1b[31m_b"]
COSTS = pd.DataFrame([[0, 1, 2], [1, 0, 1], [2, 1, 0]], index=HOSTILE, columns=HOSTILE)
LINE = [[1, 0], [1, 1], [1, 2]]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = set()
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.usefixtures("at_root")
def test_a_report_is_that_of_the_command():
    words = ["analyze", "--loss", "examples/data/animals.nwk", "--depth", "2"]

    def command(*more):
        return subprocess.check_output([sys.executable, "-m", "calibrex", *words, *more]).decode()

    report = cx.analyze("examples/data/animals.nwk", depth=2)
    assert str(report) + "\n" == command()
    assert report.to_latex().strip() == command("--latex").strip()
    assert json.loads(report.to_json()) == json.loads(command("--json"))
    same = cx.analyze(cx.load_tree("examples/data/animals.nwk"), depth=2)
    assert same.trade_off == report.trade_off != []


def strings_in(value, field=""):
    if isinstance(value, dict):
        return {found for name in value for found in strings_in(value[name], name)}
    if isinstance(value, list):
        return {found for item in value for found in strings_in(item, field)}
    return {field} if isinstance(value, str) else set()


def test_the_numbers_of_a_report_are_exact_and_its_names_stay_text():
    numbered = COSTS.set_axis(["1", "2", "3"], axis=0).set_axis(["1", "2", "3"], axis=1)
    report = cx.analyze(numbered, LINE, eps=[1, "3/2"])
    (section,) = report.surrogates
    assert section.level == cx.level(numbered, LINE) == 1 and section.consistent is False
    assert section.worst_case.better.name == "2"
    assert [row.eps for row in section.values] == [1, Fraction(3, 2)]
    assert (
        section.values[1].calibration
        == section.curve("3/2")
        == cx.calibration(numbered, LINE, "3/2")
    )
    others = [
        cx.analyze(numbered, compare=True),
        cx.analyze(cx.tree({"a": ["b", "c"], "b": ["d", "e"]})),
    ]
    texts = {"source", "ties", "baseline", "surrogate", "link", "name", "advice", "reason", "what"}
    assert all(strings_in(one.fields) <= texts for one in [report, *others])


def test_the_options_of_a_report_reach_the_engine():
    hinge = "fn mine(f, y) = max(indicator(c != y) + f[c] - f[y] for c in 0..len(f))"
    loss = cx.zero_one_loss(3)
    report = cx.analyze(loss, surrogate=[hinge, "quadratic"], name="0-1")
    assert [(it.surrogate, it.level) for it in report.surrogates] == [
        ("mine", Fraction(1, 2)),
        ("quadratic", 0),
    ]
    assert report.fields.loss.source == "0-1"
    assert cx.analyze(loss, surrogate=hinge, given="max(q) >= 3/5").surrogates[0].level == 0
    with pytest.raises(cx.InvalidError, match="negative"):
        cx.analyze([[0, -1], [1, 0]])


def test_a_curve_gives_arrays_that_follow_it():
    curve = cx.curve(cx.map_loss(3), cx.sort_scores(3))
    eps, values = curve.arrays()
    assert eps.dtype == values.dtype == np.float64 and len(eps) > 100
    assert (eps[0], eps[-1]) == (0, float(curve.end)) and (np.diff(eps) >= 0).all()
    ends = [float(piece.end) for piece in curve.pieces]
    inside = [(x, y) for x, y in zip(eps, values, strict=True) if x not in ends]
    assert [y for _, y in inside] == pytest.approx([float(curve(x)) for x, _ in inside], abs=1e-15)
    assert curve(np.array([0, 9])) == [0, math.inf]


def test_a_smooth_curve_gives_lower_bounds():
    curve = cx.curve(cx.zero_one_loss(2), cx.identity(2), surrogate="cross_entropy")
    eps, values = curve.arrays()
    assert 0.1307 < values[list(eps).index(0.5)] < (1.5 * math.log(1.5) + 0.5 * math.log(0.5)) / 2


def test_values_and_curves_are_typeset():
    assert cx.latex(Fraction(-2, 3)) == r"-\frac{2}{3}"
    assert r"\sqrt{2}" in cx.sqrt(2)._repr_latex_() and "3.14" in cx.latex(cx.pi, digits=3)
    curve = cx.curve(cx.zero_one_loss(2), cx.identity(2))
    assert r"\begin{cases}" in cx.latex(curve) == curve.to_latex()
    assert "svg" in Page(curve._repr_html_()).tags


def test_labels_stay_text():
    report = cx.analyze(COSTS, LINE, name=HOSTILE[0])
    claims = cx.verify(f'claim a "{HOSTILE[0]}"  check "{HOSTILE[0]}" == "b"')
    for shown in [report, cx.exact(COSTS), claims, cx.Record(name=HOSTILE[0])]:
        html = shown._repr_html_()
        page = Page(html)
        assert "table" in page.tags and "script" not in page.tags and HOSTILE[0] in page.text
        assert "mathjax_ignore" in html and "\x1b" not in html + str(shown)
    for latex in [cx.latex(COSTS), cx.analyze(COSTS, name=HOSTILE[1]).to_latex()]:
        assert "input" in latex and r"\input{x}" not in latex and "50%" not in latex


def test_an_audit_shows_as_a_table():
    for outcome in [cx.audit("exp", 1.0, got=2.7), cx.search(np.exp, "expm1")]:
        page = Page(outcome._repr_html_())
        assert "table" in page.tags
        assert "".join(outcome.report.replace(": ", "").split()) == "".join(
            page.text.replace(": ", "").split()
        )


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.pdf", b"%PDF"),
        ("a.SVG", b"<svg"),
        ("new/a.tex", b"%"),
        ("a.json", b"{"),
        ("a.html", b"<"),
    ],
)
def test_a_report_is_saved_in_the_format_of_its_name(tmp_path, name, start):
    cx.analyze(COSTS).save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_nothing_is_written_in_an_unknown_format(tmp_path):
    with pytest.raises(cx.InvalidError, match=r"\.svg, \.pdf"):
        cx.curve([[0, 1], [1, 0]], cx.identity(2)).save(tmp_path / "a.png")
    assert not list(tmp_path.iterdir())


def test_the_figures_of_the_paper_are_pictures():
    assert cx.figures(3)["figure-1b"].to_pdf().startswith(b"%PDF")
