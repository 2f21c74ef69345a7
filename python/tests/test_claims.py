"""Claims and certificates, from Python and as tests that pytest collects."""

from fractions import Fraction

import calibrex as cx
import pytest

CLAIMS = """
claim squares "A <b>title</b>"
  forall x, y
  check x^2 + y^2 >= 2 * x * y
claim listed  for n in 1..4  check n < 4
claim known  expect refuted  check 1 > 2
claim wrong
  forall x in (0, 1)
  check x^2 >= x
claim open  forall x  check erf(x) <= x^2 + 1
claim broken  for n in 0..2  check 1 / n > 0
"""


def test_each_claim_has_its_verdict_and_only_good_ones_pass():
    result = cx.verify(CLAIMS)
    assert [(claim.name, claim.verdict, claim.passed) for claim in result.claims] == [
        ("squares", "proved", True),
        ("listed", "verified", True),
        ("known", "refuted", True),
        ("wrong", "refuted", False),
        ("open", "undecided", False),
        ("broken", "error", False),
    ]
    assert not result.passed and not result
    assert result["open"].reason and "division by zero" in result["broken"].reason
    with pytest.raises(AssertionError, match="false on line 9"):
        result.check()


def test_a_counterexample_is_exact_and_refutes_the_claim():
    result = cx.verify(CLAIMS)
    found = result["wrong"].counterexample
    assert type(found["x"]) is Fraction and 0 < found["x"] < 1
    assert (found.left, found.right, found.line) == (found["x"] ** 2, found["x"], 9)
    assert result["known"].counterexample and result["squares"].counterexample is None


def test_claims_come_from_text_a_file_or_a_folder(tmp_path):
    (tmp_path / "my claims.claim").write_text("claim one  check 1 < 2", encoding="utf-16")
    for source in [tmp_path, str(tmp_path), str(tmp_path / "my claims.claim")]:
        assert [claim.name for claim in cx.verify(source)] == ["one"]
    for nothing in ["", "# only a comment", "fn f(x) = x", "missing.claim", "missing/folder"]:
        with pytest.raises(cx.InvalidError, match="no claim|cannot read"):
            cx.verify(nothing)


def test_a_claim_that_runs_out_of_time_is_undecided():
    slow = "claim slow  for a in 0..9000, b in 0..9000  check exp(a / 9000) < exp(b + 1)"
    (claim,) = cx.verify(slow, timeout=0.2).claims
    assert (claim.verdict, claim.passed) == ("undecided", False)


def test_a_certificate_is_checked_and_a_spoilt_one_is_rejected(tmp_path):
    certificate = cx.certify("rank(A)", A=[[1, 2], [2, 4]])
    certificate.save(tmp_path / "rank.cert")
    for source in [certificate, certificate.text, tmp_path / "rank.cert"]:
        assert cx.check(source).statement == certificate.statement
    rejected = cx.check(certificate.text.replace("4", "5"))
    assert (rejected.verdict, rejected.passed, rejected.statement) == ("rejected", False, None)
    with pytest.raises(cx.InvalidError, match="no certificate"):
        cx.check("some other text")


def test_a_proof_comes_with_its_evidence():
    claim = cx.verify(CLAIMS, certificates=True, smt=True)["squares"]
    assert cx.check(claim.certificates[0]).passed and "(check-sat)" in claim.smt


def test_pytest_collects_each_claim_as_a_test(pytester):
    pytester.makefile(".claim", maths=CLAIMS, library="fn f(x) = x")
    (pytester.path / ".backup.claim").write_text("not a claim")
    run = pytester.runpytest("--strict-markers", "-m", "claim")
    run.assert_outcomes(passed=3, failed=3)
    run.stdout.fnmatch_lines(["*_ claim wrong _*", "wrong: refuted*", "*false on line 8*"])
    pytester.runpytest("maths.claim::squares").assert_outcomes(passed=1)


def test_pytest_reports_a_file_that_does_not_parse(pytester):
    pytester.makefile(".claim", bad="claim a  check 1 <")
    run = pytester.runpytest()
    run.assert_outcomes(errors=1)
    run.stdout.fnmatch_lines(["*bad.claim:1:*"])


def test_pytest_fails_a_claim_that_runs_out_of_time(pytester):
    pytester.makefile(
        ".claim",
        slow="claim slow  for a in 0..9000, b in 0..9000  check exp(a / 9000) < exp(b + 1)",
    )
    pytester.makeini("[pytest]\nclaim_timeout = 0.2")
    run = pytester.runpytest()
    run.assert_outcomes(failed=1)
    run.stdout.fnmatch_lines(["*out of time*"])


def test_a_bad_timeout_is_an_error_of_usage(pytester):
    assert pytester.runpytest("--claim-timeout", "0").ret == pytest.ExitCode.USAGE_ERROR


def test_verdicts_are_a_collection_and_go_into_a_paper():
    found = cx.verify("claim a_b  check 1 == 1")
    assert len(found) == 1 and "a_b" in found and "c" not in found
    assert r"a\_b & " in cx.latex(found)
