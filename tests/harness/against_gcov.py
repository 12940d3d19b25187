"""Compares `arctally-report coverage` with stock gcov, on every line, function and branch.

Usage: against_gcov.py BUILD_FOLDER [INPUT...]

gcov reads each object of the folder alone, and its counts are added up by line, as lcov and gcovr
do. Our report reads the inputs, or else that folder. Prints how much was compared, or the
differences with a status of 1.
"""
import collections
import json
import os
import pathlib
import subprocess
import sys
from typing import Any

# What was counted, in which file, and where in it.
Key = tuple[str, str, Any]
Counts = collections.defaultdict[Key, int]
PAIRED = "branches", "branches taken", "not_covered_true", "not_covered_false"


def json_from(*command: str) -> Any:
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def read_gcov(folder: str) -> tuple[Counts, set[Key]]:
    """Also gives the keys that cannot be compared. gcov does not say which function a line was
    inlined into, so several objects' branches there can be summed, but not paired."""
    objects = collections.defaultdict(set)
    inlined = set()
    counts: Counts = collections.defaultdict(int)
    taken: Counts = collections.defaultdict(int)
    terms: dict[Key, bool] = {}
    conditions = ["--conditions"] * ("--conditions" in subprocess.getoutput("gcov --help"))
    for notes in sorted(pathlib.Path(folder).rglob("*.gcno")):
        report = json_from("gcov", "--json-format", "--stdout", "-b", *conditions, str(notes))
        for file in report["files"]:
            path = os.path.realpath(os.path.join(report["current_working_directory"], file["file"]))
            if not os.path.exists(path):
                continue
            for function in file["functions"]:
                place = function["start_line"], function["name"].lstrip("*")
                counts["function", path, place] += max(function["execution_count"], 0)
            for line in file["lines"]:
                number = line["line_number"]
                counts["line", path, number] += max(line["count"], 0)
                objects[path, number].add(notes)
                if "function_name" not in line:
                    inlined.add((path, number))
                for i, branch in enumerate(line["branches"]):
                    taken["", path, (number, line.get("function_name"), i)] += branch["count"]
                for i, condition in enumerate(line.get("conditions", [])):
                    for term in range(condition["count"] // 2):
                        for side in "not_covered_true", "not_covered_false":
                            key = side, path, (number, line.get("function_name"), i, term)
                            terms[key] = terms.get(key, True) and term in condition[side]
    for (_, path, place), count in taken.items():
        add_branch(counts, path, place[0], count)
    for (side, path, place), is_missed in terms.items():
        counts[side, path, place[0]] += is_missed
    return counts, {(kind, *line) for line in inlined if len(objects[line]) > 1 for kind in PAIRED}


def add_branch(counts: Counts, path: str, line: int, count: int) -> None:
    counts["branches", path, line] += 1
    counts["branches taken", path, line] += count > 0
    counts["branch counts", path, line] += max(count, 0)


def read_ours(inputs: list[str]) -> Counts:
    counts: Counts = collections.defaultdict(int)
    report = json_from("arctally-report", "coverage", "--format=json", "--branches=gcc", "--root=/",
                       "--include=*", "--no-markers", *inputs)
    for file in report["files"]:
        path = "/" + file["file"]
        if file["source"] == "missing":
            continue
        for function in file["functions"]:
            counts["function", path, (function["line"], function["symbol"])] += function["calls"]
        for line in file["lines"]:
            counts["line", path, line["line"]] += line["count"]
            for count in sum(line.get("branches", []), []):
                add_branch(counts, path, line["line"], count)
            for condition in line.get("conditions", []):
                counts["not_covered_true", path, line["line"]] += len(condition["never_true"])
                counts["not_covered_false", path, line["line"]] += len(condition["never_false"])
    return counts


def main(folder: str, *inputs: str) -> int:
    (theirs, unpaired), ours = read_gcov(folder), read_ours(list(inputs) or [folder])
    differing = sorted(key for key in {*theirs, *ours} - unpaired
                       if theirs.get(key) != ours.get(key))
    for key in differing:
        print(*key, f"gcov has {theirs.get(key)}, and we have {ours.get(key)}", file=sys.stderr)
    kinds = collections.Counter(kind for kind, _, _ in theirs)
    branches = sum(count for (kind, _, _), count in theirs.items() if kind == "branches")
    print(kinds["line"], "lines,", kinds["function"], "functions,", branches, "branches,",
          kinds["not_covered_true"], "lines with conditions,", len(differing), "differences")
    return bool(differing) or not kinds["line"]


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
