# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints the seconds that each thing a user does on a report's page takes, until it is drawn."""
import sys
import time

from browser import Browser


def timed(action, function, *arguments):
    start = time.monotonic()
    function(*arguments)
    print(f"{time.monotonic() - start:.3f} {action}")


with Browser(sys.argv[1]) as page:
    timed("open the page", page.load)
    timed("show the functions", page.click, "nav a", "Functions")
    timed("sort them by calls", page.click, "#view-functions th[data-key=calls] button")
    timed("sort them by name", page.click, "#view-functions th[data-key=function] button")
    timed("filter them", page.fill, "#view-functions input", "step0500")
    assert page.texts("#view-functions [role=status]") == ["1 to 100 of 100"]
    timed("follow a link to source", page.click, "#view-functions td.function a")
    assert "step500" in page.texts(".chosen .code")[0]
