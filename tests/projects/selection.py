# SPDX-License-Identifier: GPL-3.0-or-later
"""Checks `arctally-report tests --since` on GoogleTest's own suite, with seeded faults.

Usage: selection.py FOLDER [FAULTS] [SEED]

It records the suite once, in one process, and keeps only a .dpi. Then it changes one token of the
library at a time, builds it and runs all tests, until FAULTS changes have broken a test. It fails
if a test that broke was not among those chosen. The lines to change are drawn from the whole of
each file, covered or not. arctally's commands must be on PATH.

A test that needs another to run before it fails by itself even with no fault. Such tests are named,
and are counted apart.
"""
import os
import pathlib
import random
import re
import resource
import shutil
import signal
import statistics
import subprocess
import sys

SOURCES = "/usr/src/googletest/googletest"
# A fault in the death tests' own code could fork without end, so that file stays as it is.
CHANGED = ["gtest", "gtest-filepath", "gtest-port", "gtest-printers", "gtest-test-part",
           "gtest-typed-test", "gtest-assertion-result"]
LIBRARY = CHANGED + ["gtest-death-test", "gtest-matchers", "gtest_main"]
TESTS = ["gtest_unittest", "googletest-filepath-test", "googletest-message-test",
         "googletest-options-test", "googletest-port-test", "googletest-printers-test",
         "googletest-test-part-test", "gtest-typed-test_test", "gtest-typed-test2_test"]
PROGRAM = "out/gtest_all_test"  # One test asks for this name.
FLAGS = ["-std=c++14", "-w", "-I.", "-Iinclude"]
EDITS = [(r" == ", " != "), (r" != ", " == "), (r" && ", " || "), (r" \|\| ", " && "),
         (r" < ", " >= "), (r" >= ", " < "), (r" \+ ", " - "), (r" - ", " + "),
         (r"\btrue\b", "false"), (r"\bfalse\b", "true"), (r"\(!", "("), (r"\b1\b", "2"),
         (r"\b0\b", "1"), (r'(?<=[ (])"(?=.*")', '"x'), (r"'[^'\\]'", "'~'"),
         (r"(?<=  )\*?\w+(<<| << |\.|->)[^=;]*;$", ";"), (r"\bbreak;", "")]


def run(*command: str) -> str:
    return subprocess.run(command, check=True, text=True, capture_output=True).stdout


def limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 26, 1 << 26))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def run_suite(spool: str, *options: str) -> tuple[set[str], bool]:
    """The tests that began and did not pass, and whether the suite came to its end."""
    shutil.rmtree("out/tmp", ignore_errors=True)
    os.mkdir("out/tmp")
    temporary = os.path.abspath("out/tmp") + "/"
    variables = {**os.environ, "ARCTALLY_DIR": os.path.abspath(spool), "TEST_TMPDIR": temporary}
    with open("out/log", "w+", errors="replace") as log:
        with subprocess.Popen([os.path.abspath(PROGRAM), *options], cwd=temporary, env=variables,
                              stdout=log, stderr=log, start_new_session=True,
                              preexec_fn=limit_resources) as suite:
            try:
                suite.wait(60)
            except subprocess.TimeoutExpired:
                os.killpg(suite.pid, signal.SIGKILL)
        log.seek(0)
        text = log.read()
    begun = set(re.findall(r"^\[ RUN      \] (\S+)$", text, re.M))
    return begun - set(re.findall(r"\[ +(?:OK|SKIPPED) \] (\S+)", text)), "tear-down" in text


def link(replaced: str = "") -> None:
    objects = [f"out/{name}.o" for name in LIBRARY + TESTS + ["label"] if name != replaced]
    run("arctally", "g++", "--coverage", "-fuse-ld=lld", *objects,
        *["out/fault.o"] * bool(replaced), "-o", PROGRAM)


def record(folder: str) -> None:
    include = pathlib.Path(str(shutil.which("arctally"))).parent.parent / "include"
    shutil.copytree(SOURCES, folder)
    os.chdir(folder)
    pathlib.Path(".gitignore").write_text("/out\n")
    run("git", "init", "-q")
    run("git", "add", ".")
    run("git", "-c", "user.name=Tester", "-c", "user.email=tester@example.com",
        "commit", "-qm", "Start")
    os.mkdir("out")
    for name in LIBRARY:
        run("arctally", "g++", "--coverage", *FLAGS, "-c", f"src/{name}.cc", "-o", f"out/{name}.o")
    for name in TESTS:
        run("arctally", "g++", "--coverage", *FLAGS, "-c", f"test/{name}.cc", "-o", f"out/{name}.o")
    run("g++", *FLAGS, "-c", "-x", "c++", f"{include}/arctally-gtest.h", "-o", "out/label.o")
    run("g++", *FLAGS, "-x", "c++-header", "include/gtest/gtest.h", "-o", "out/gtest.h.gch")
    link()
    assert run_suite("out/spool") == (set(), True), "the suite fails as it is"
    run("arctally-merge", "-o", "out/nightly.dpi", "out/spool")


def list_faults(name: str) -> list[tuple[str, int, str]]:
    faults = []
    for number, line in enumerate(pathlib.Path(f"src/{name}.cc").read_text().split("\n")):
        code = line.split("//")[0].rstrip()
        for pattern, replacement in EDITS if not code.startswith("#") else []:
            if re.search(pattern, code):
                faults.append((name, number, re.sub(pattern, replacement, code, count=1)))
    return faults


def build_fault(name: str, number: int, text: str) -> bool:
    """False if it does not compile, or is in code for another system."""
    path = pathlib.Path(f"src/{name}.cc")
    lines = path.read_text().split("\n")
    path.write_text("\n".join(lines[:number] + ["#error"] + lines[number:]))
    preprocessing = subprocess.run(["g++", *FLAGS, "-E", path], capture_output=True)
    if preprocessing.returncode == 0:
        return False
    path.write_text("\n".join(lines[:number] + [text] + lines[number + 1:]))
    try:
        run("g++", *FLAGS, "-include", "out/gtest.h", "-c", str(path), "-o", "out/fault.o")
        link(name)
    except subprocess.CalledProcessError:
        return False
    return True


def chosen_tests(*options: str) -> set[str]:
    names = run("arctally-report", "tests", "--format=names", *options, "out/nightly.dpi")
    return set(names.splitlines())


def try_fault(tests: set[str]) -> tuple[set[str], set[str]]:
    """The tests that fail, and those that are chosen."""
    chosen = chosen_tests("--since=HEAD")
    failed, has_ended = run_suite("out/unused")
    if not has_ended and tests - chosen:  # A crash hides the later tests.
        failed |= run_suite("out/unused", "--gtest_filter=" + ":".join(tests - chosen))[0]
    shutil.rmtree("out/unused", ignore_errors=True)
    return failed & tests, chosen


def fails_by_itself(test: str) -> bool:
    """With no fault in the library."""
    link()
    return bool(run_suite("out/unused", f"--gtest_filter={test}")[0])


def main(folder: str, wanted: str = "50", seed: str = "1") -> bool:
    if os.path.exists(f"{folder}/out/nightly.dpi"):
        os.chdir(folder)
    else:
        record(folder)
    run("git", "checkout", ".")
    tests = chosen_tests()
    draw = random.Random(seed)
    # Each file gives a fault in turn, or the largest would give nearly all.
    lists = [draw.sample(faults, len(faults)) for faults in map(list_faults, CHANGED)]
    order = [faults[i] for i in range(max(map(len, lists))) for faults in lists if i < len(faults)]
    skipped: list[float] = []
    left_out: list[str] = []
    for name, number, text in order:
        failed, chosen = try_fault(tests) if build_fault(name, number, text) else (set(), set())
        run("git", "checkout", ".")
        if failed:
            skipped.append(1 - len(chosen) / len(tests))
            left_out += failed - chosen
            print(f"{name}.cc:{number + 1}: {len(failed)} failed, {len(chosen)} chosen, "
                  f"left out: {sorted(failed - chosen)}: {text.strip()}", flush=True)
        if len(skipped) == int(wanted):
            break
    dependent = {test for test in set(left_out) if fails_by_itself(test)}
    missed = sum(test not in dependent for test in left_out)
    print(f"{len(left_out) - missed} failures of tests that cannot run alone: {sorted(dependent)}")
    print(f"{len(skipped)} faults, {len(tests)} tests, {missed} failing tests left out; "
          f"skipped: mean {statistics.mean(skipped):.1%}, "
          f"median {statistics.median(skipped):.1%}; "
          f"{skipped.count(0)} faults chose every test")
    return missed == 0 and len(skipped) == int(wanted)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
