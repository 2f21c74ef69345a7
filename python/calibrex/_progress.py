"""Showing that long work goes on: as a bar in a notebook, and as a line in a terminal."""

import sys
import time
from typing import Any

# Quicker work shows nothing.
_PATIENCE_SECONDS = 0.5
_SECONDS_BETWEEN = 0.2


def _is_in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class Progress:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._due = self._started + _PATIENCE_SECONDS
        self._display: Any = None
        self._line = ""

    def show(self, steps: tuple[int, int] | None) -> None:
        """`steps` are those done and their total, if the work counts any."""
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + _SECONDS_BETWEEN
        text = f"calibrex: {now - self._started:.0f} s"
        if steps:
            text += f", {steps[0]} of {steps[1]}"
        if _is_in_notebook():
            share = f' value="{steps[0]}" max="{steps[1]}"' if steps else ""
            self._show_in_notebook(
                {"text/html": f"<progress{share}></progress> {text}", "text/plain": text}
            )
        elif sys.stderr is not None and sys.stderr.isatty():
            self._show_line(text)

    def clear(self) -> None:
        if self._display is not None:
            self._show_in_notebook({"text/html": "", "text/plain": ""})
        if self._line:
            self._show_line("")

    def _show_in_notebook(self, forms: dict[str, str]) -> None:
        if self._display is None:
            from IPython.display import display

            self._display = display(forms, raw=True, display_id=True)
        else:
            self._display.update(forms, raw=True)

    def _show_line(self, text: str) -> None:
        print(f"\r{text.ljust(len(self._line))}\r", end="", file=sys.stderr, flush=True)
        self._line = text
