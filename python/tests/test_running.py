"""Long work can be watched and stopped, and no fault of ours ends the interpreter."""

import os
import signal
import struct
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import calibrex as cx
import pytest
from calibrex._given import Packed

ENDLESS = "all(exp(a / 9000) < exp(b + 1) for a in 0..9000 for b in 0..9000)"
posix = pytest.mark.skipif(os.name != "posix", reason="it sends a signal")


@posix
def test_ctrl_c_stops_work_while_other_threads_run():
    # The timer's thread needs the GIL to send the signal.
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        cx.eval(ENDLESS)
    assert cx.eval("1 + 1") == 2


@posix
def test_ctrl_c_ends_the_command():
    command = [sys.executable, "-m", "calibrex", "verify", "/dev/stdin"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        # More than a pipe holds, so the command is reading by the time that it is written.
        process.stdin.write(b" " * 2**20)
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT


def test_a_timeout_is_an_exception():
    with pytest.raises(cx.OutOfTimeError), cx.settings(timeout=0.1):
        cx.eval(ENDLESS)
    assert cx.eval("1 + 1") == 2
    with pytest.raises(cx.InvalidError, match="positive"):
        cx.verify("claim a  check true", timeout=float("nan"))


def test_a_listener_hears_progress_and_can_stop_the_work():
    class Enough(Exception):
        pass

    def listener(done, total):
        raise Enough(done, total)

    claims = f"claim quick  check true\nclaim slow  check {ENDLESS}"
    with pytest.raises(Enough) as caught, cx.settings(progress=listener):
        cx.verify(claims)
    assert caught.value.args == (1, 2)


def test_progress_shows_only_in_a_terminal(capsys, monkeypatch):
    def wait():
        with pytest.raises(cx.OutOfTimeError), cx.settings(timeout=2):
            cx.eval(ENDLESS)
        return capsys.readouterr().err

    assert wait() == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = wait()
    assert "calibrex: " in shown and shown.endswith(" \r")


def test_a_panic_is_an_exception(capfd):
    class Unchecked:
        def _given(self):
            return Packed((1,), "f", struct.pack("d", float("nan")))

    with pytest.raises(cx.BugError, match="please report it.*NaN"):
        cx.exact(Unchecked())
    assert cx.eval("1 + 1") == 2 and capfd.readouterr().err == ""


def test_threads_share_the_engine():
    with ThreadPoolExecutor(4) as pool:
        ranks = pool.map(lambda r: cx.rank(cx.map_loss(r)), [2, 3, 4, 5] * 4)
    assert list(ranks) == [2, 5, 9, 14] * 4


def test_a_long_chain_of_reals_takes_no_stack():
    x = cx.eval("fn step(x, n) = if n == 0 then x else step(atan(x), n - 1); step(1, 900)")
    for _ in range(10):
        x = cx.eval("fn step(x, n) = if n == 0 then x else step(x + pi, n - 1); step(x, 900)", x=x)
    assert float(x) == pytest.approx(9000 * 3.141592653589793, abs=0.1)
    del x
