#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints a C source with random edits. The same seed gives the same edits."""

import argparse
import random
import re
from pathlib import Path

PRELUDE = """\
static volatile int mutant_zero __attribute__((unused)), mutant_sink __attribute__((unused));
static __attribute__((unused, noinline)) int mutant_call(void) { return mutant_zero; }
"""

# What the condition of an `if` or a `while`, which stands at @, may become.
HARMLESS = [
    "!!(@)",
    "(@) && !mutant_zero",
    "mutant_zero || (@)",
    "mutant_call() ? 0 : !!(@)",
    "({ mutant_sink++; }), (@)",
    "({ if (mutant_zero) __builtin_abort(); }), (@)",
    "({ int mutant_i = 2; while (mutant_i-- > mutant_zero) mutant_sink++; }), (@)",
    "({ switch (mutant_zero) { case 1: mutant_sink++; break; case 5: mutant_call(); } }), (@)",
    "({ mutant_sink = 1000 / (mutant_zero + 7); }), (@)",
]
HARMFUL = ["!(@)", "!(@)", "!(@)", "0 && (@)", "1 || (@)", "(@) && mutant_sink++ % 3"]

# Comments, literals and directives, in which nothing is edited.
OPAQUE = re.compile(
    r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|^[ \t]*\#(?:\\\n|[^\n])*""",
    re.S | re.M,
)


def find_conditions(source: str) -> list[tuple[int, int]]:
    """The start and end of each condition that is inside no other."""
    code = OPAQUE.sub(lambda match: "#" * len(match[0]), source)
    spans: list[tuple[int, int]] = []
    for keyword in re.finditer(r"\b(?:if|while)\s*\(", code):
        if spans and keyword.start() < spans[-1][1]:
            continue
        depth, end = 1, keyword.end()
        while depth and end < len(code):
            depth += {"(": 1, ")": -1}.get(code[end], 0)
            end += 1
        if not depth and not re.search(r"^\s*#", source[keyword.end():end], re.M):
            spans.append((keyword.end(), end - 1))
    return spans


def mutate(source: str, chance: random.Random, share: float, edits: list[str]) -> str:
    conditions = find_conditions(source)
    count = min(len(conditions), max(1, round(share * len(conditions))))
    for start, end in sorted(chance.sample(conditions, count), reverse=True):
        edited = chance.choice(edits).replace("@", source[start:end])
        source = source[:start] + edited + source[end:]
    for name in sorted(set(re.findall(r"^(?:static|local)\b[\w\s*]*?(\w+)\s*\(", source, re.M))):
        if not name.startswith("_") and not name.isupper() and chance.random() < share:
            source = re.sub(rf"(?<![.>\w]){name}\b", f"renamed_{name}", source)
    return PRELUDE + source


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep-meaning", action="store_true", help="change no result")
    parser.add_argument("--share", type=float, default=0.3, help="of conditions and of names")
    parser.add_argument("seed")
    parser.add_argument("source", type=Path)
    options = parser.parse_args()
    edits = HARMLESS if options.keep_meaning else HARMLESS + 2 * HARMFUL
    source = options.source.read_text(encoding="latin-1")
    mutant = mutate(source, random.Random(options.seed), options.share, edits)
    open(1, "w", encoding="latin-1").write(mutant)


if __name__ == "__main__":
    main()
