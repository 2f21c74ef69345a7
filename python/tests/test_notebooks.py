"""The worked notebooks run, and find what their words and the manual say."""

import nbformat
import pytest
from nbclient import NotebookClient

# A kernel's event loop leaves sockets for the garbage collector.
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")


def run(notebook, root):
    """The forms of all that it shows."""
    folder = root / "examples/notebooks"
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    return [output.get("data", {}) for output in outputs]


def run_example(name, assertions, root):
    notebook = nbformat.read(root / f"examples/notebooks/{name}.ipynb", as_version=4)
    notebook.cells += [nbformat.v4.new_code_cell(f"assert {line}") for line in assertions]
    return run(notebook, root)


def test_choosing_a_surrogate(root):
    assertions = [
        "report.advice.startswith('Train with cross_entropy and predict by Bayes')",
        "(str(worst.value), worst.j, worst.i) == ('11/30', 0, 2)",
        "list(map(str, levels.values())) == ['3/4', '1/10', '0', '0']",
        "(choice.depth, choice.blocks) == (3, 6)",
    ]
    shown = run_example("choosing-a-surrogate", assertions, root)
    pages = "".join(forms.get("text/html", "") for forms in shown)
    assert all(part in pages for part in ["<table", "<svg", r"\begin{cases}"])
    assert any("image/png" in forms for forms in shown)


def test_auditing_scipy_and_scikit_learn(root):
    assertions = [
        "all([remedy, *passes.values()])",
        "{found.verdict for found in [pca, *failures.values()]} == {'failed'}",
        "list(findings.verdict) == ['failed'] * 8",
        "list(findings.calibrex) == list(findings.mpmath)",
    ]
    run_example("auditing-scipy-and-scikit-learn", assertions, root)


def test_long_work_shows_a_bar_and_then_clears_it(root):
    code = """
import calibrex as cx
from IPython import get_ipython

shown = []
get_ipython().display_pub.register_hook(lambda sent: shown.append(sent["content"]["data"]) or sent)
slow = "all(exp(a / 9000) < exp(b + 1) for a in 0..9000 for b in 0..9000)"
cx.verify(f"claim quick  check true\\nclaim slow  check {slow}", timeout=3)
assert '<progress value="1" max="2">' in shown[-2]["text/html"] and not shown[-1]["text/html"]
"""
    run(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), root)
