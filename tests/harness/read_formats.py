"""Reads one coverage report in every format, and checks that they all say the same.

Usage: read_formats.py PREFIX, for the files PREFIX.json, PREFIX.lcov and so on. PREFIX.html is what
GitHub's renderer made of the Markdown. The rules for the XML formats are those of Cobertura's
coverage-04.dtd and of SonarQube's sonar-generic-coverage.xsd.
"""
import csv
import json
import pathlib
import re
import sys
from typing import Any
from xml.etree import ElementTree

# For each file and line: whether it ran, how many branches it has, and how many were taken.
Lines = dict[tuple[str, int], tuple[bool, int, int]]

RATES = "line-rate branch-rate complexity"
# For each element: its required attributes, its optional ones, and a pattern for its children.
COBERTURA = {
    "coverage": (f"{RATES} lines-covered lines-valid branches-covered branches-valid version "
                 "timestamp", "", "(sources )?packages "),
    "sources": ("", "", "(source )*"),
    "source": ("", "", ""),
    "packages": ("", "", "(package )*"),
    "package": (f"name {RATES}", "", "classes "),
    "classes": ("", "", "(class )*"),
    "class": (f"name filename {RATES}", "", "methods lines "),
    "methods": ("", "", "(method )*"),
    "method": (f"name signature {RATES}", "", "lines "),
    "lines": ("", "", "(line )*"),
    "line": ("number hits", "branch condition-coverage", ""),
}
SONARQUBE = {
    "coverage": ("version", "", "(file )*"),
    "file": ("path", "", "(lineToCover )*"),
    "lineToCover": ("lineNumber covered", "branchesToCover coveredBranches", ""),
}


def parse_xml(path: str, rules: dict[str, tuple[str, str, str]]) -> ElementTree.Element:
    root = ElementTree.parse(path).getroot()
    for element in root.iter():
        required, optional, children = rules[element.tag]
        assert set(required.split()) == element.attrib.keys() - optional.split(), element.attrib
        assert re.fullmatch(children, "".join(child.tag + " " for child in element)), element.tag
    return root


def read_cobertura(path: str) -> Lines:
    root = parse_xml(path, COBERTURA)
    lines = {}
    for file in root.iter("class"):
        for line in file.findall("lines/line"):
            taken, total = re.findall(r"\d+", line.get("condition-coverage", "0/0"))[-2:]
            lines[file.attrib["filename"], int(line.attrib["number"])] = (
                line.get("hits") != "0", int(total), int(taken))
    assert int(root.attrib["lines-valid"]) == len(lines)
    assert int(root.attrib["branches-covered"]) == sum(taken for _, _, taken in lines.values())
    return lines


def read_sonarqube(path: str) -> Lines:
    return {(file.attrib["path"], int(line.attrib["lineNumber"])):
            ({"true": True, "false": False}[line.attrib["covered"]],
             int(line.get("branchesToCover", 0)), int(line.get("coveredBranches", 0)))
            for file in parse_xml(path, SONARQUBE) for line in file}


def read_lcov(path: str) -> Lines:
    lines = {}
    for record in pathlib.Path(path).read_text().split("end_of_record\n")[:-1]:
        [name] = re.findall(r"^SF:(.*)", record, re.M)
        for number, count in re.findall(r"^DA:(\d+),(\d+)$", record, re.M):
            branches = re.findall(rf"^BRDA:{number},\d+,\d+,(.+)$", record, re.M)
            taken = [branch for branch in branches if branch not in ("0", "-")]
            lines[name, int(number)] = count != "0", len(branches), len(taken)
    return lines


def spelt(name: str) -> str:
    """Only JSON can hold a control character."""
    return re.sub("[\0-\37]", lambda match: f"\\x{ord(match[0]):02x}", name)


def read_json(report: Any) -> Lines:
    lines = {}
    for file in report["files"]:
        for line in file["lines"]:
            branches = sum(line.get("branches", []), [])
            lines[spelt(file["file"]), line["line"]] = (
                line["count"] > 0, len(branches), sum(count > 0 for count in branches))
    return lines


def check_tables(prefix: str, report: Any) -> None:
    totals = {spelt(file["file"]): "{covered}/{total}".format(**file["totals"]["lines"])
              for file in report["files"]}
    with open(f"{prefix}.csv", newline="") as table:
        rows = list(csv.DictReader(table))
    assert not any(row["file"][0] in "=+-@" for row in rows)
    assert totals == {row["file"].removeprefix("'"): f"{row['lines_covered']}/{row['lines']}"
                      for row in rows}

    page = ElementTree.fromstring(f"<p>{pathlib.Path(f'{prefix}.html').read_text()}</p>")
    assert totals == {row.findtext("td/code"): row[1].text.split()[1].strip("()")
                      for row in page.findall("table/tbody/tr")[1:]}
    assert not page.findall(".//a") and not page.findall(".//img")


def main(prefix: str) -> None:
    report = json.loads(pathlib.Path(f"{prefix}.json").read_text())
    lines = read_json(report)
    assert any(branches for _, branches, _ in lines.values())
    assert lines == read_lcov(f"{prefix}.lcov")
    assert lines == read_cobertura(f"{prefix}.cobertura")
    assert lines == read_sonarqube(f"{prefix}.sonarqube")
    check_tables(prefix, report)


if __name__ == "__main__":
    main(*sys.argv[1:])
