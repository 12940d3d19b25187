"""Compares the number of branches on each line with llvm-cov's.

Usage: against_llvm.py OURS.json LLVM.json

The first is from `arctally-report coverage --format=json`, and the second from `llvm-cov export`.
A line is compared if either gives it branches and it lies in a function that both have, since each
compiler emits some that the other does not. Prints the lines that differ, and then a summary.

llvm-cov gives each `case` label two branches, where we give the `switch` one for each place that it
leads to. The lines of switches and labels are therefore summed up apart from the others.
"""
import collections
import functools
import json
import os
import pathlib
import re
import sys
from typing import Any

Line = tuple[str, int]
SWITCH = re.compile(r"\s*(switch\s*\(|case\s|default\s*:)")
EXPANSION = 1  # Among the kinds of llvm-cov's regions.

real_path = functools.cache(os.path.realpath)


def read_ours(report: Any) -> dict[Line, int]:
    return {(os.path.join(report["root"], file["file"]), line["line"]):
            sum(map(len, line.get("branches", [])))
            for file in report["files"] for line in file["lines"]}


def read_llvm(report: Any) -> dict[Line, int]:
    """As we do, counts a decision once for all instantiations, and a macro's where it is used."""
    decisions: collections.Counter[tuple[Line, Any]] = collections.Counter()
    counts: dict[Line, int] = {}
    for function in report["data"][0]["functions"]:
        paths = [real_path(name) for name in function["filenames"]]
        first, _, last = function["regions"][0][:3]
        if len(function["regions"]) > 1 or first == last:  # Or else it was never instantiated.
            counts.update({(paths[0], line): 0 for line in range(first, last + 1)})
        used_at = {region[6]: (region[5], *region[:2])
                   for region in function["regions"] if region[7] == EXPANSION}
        own: collections.Counter[tuple[Line, Any]] = collections.Counter()
        for branch in function["branches"]:
            file, places = branch[6], [tuple(branch[:4])]
            while file in used_at:
                file, *place = used_at[file]
                places.append(tuple(place))
            own[(paths[file], places[-1][0]), tuple(places)] += 1
        for decision, count in own.items():
            decisions[decision] = max(decisions[decision], count)
    for (line, _), count in decisions.items():
        counts[line] = counts.get(line, 0) + 2 * count
    return counts


def in_our_functions(report: Any) -> set[Line]:
    return {(os.path.join(report["root"], file["file"]), line) for file in report["files"]
            for function in file["functions"]
            for line in range(function["line"], function["end_line"] + 1)}


def main(our_path: str, llvm_path: str) -> None:
    report = json.loads(pathlib.Path(our_path).read_text())
    ours, theirs = read_ours(report), read_llvm(json.loads(pathlib.Path(llvm_path).read_text()))
    lines = {line for line in in_our_functions(report) & theirs.keys()
             if ours.get(line) or theirs.get(line)}
    texts = {path: pathlib.Path(path).read_text().splitlines() for path, _ in lines}
    tally: collections.Counter[str] = collections.Counter()
    for line in sorted(lines):
        text = texts[line[0]][line[1] - 1]
        if SWITCH.match(text):
            tally["switch"] += 1
        elif ours.get(line, 0) == theirs.get(line, 0):
            tally["same"] += 1
        else:
            tally["other"] += 1
            print(f"{os.path.basename(line[0])}:{line[1]}: {ours.get(line, '-')} against",
                  f"{theirs.get(line, 0)}: {text.strip()}")
    print(f"{tally['same']} of {tally['same'] + tally['other']} lines agree,",
          f"besides {tally['switch']} of switches and their labels")


if __name__ == "__main__":
    main(*sys.argv[1:])
