#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Puts arctally-merge through random sequences, beside a model that knows the true counts.

Usage: merge_model.py STEPS SEED...    in an empty folder, with the commands on PATH

Two programs share one object. In the model, an input or a .gcda is a set of events, and a merge is
a union. Stock gcov reads the real files. A failure prints the commands that led to it.
"""
import collections
import dataclasses
import itertools
import json
import os
import random
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Callable, Iterable, Optional

SOURCES = Path(__file__).resolve().parents[2] / "testsuite-data" / "merge"
PROGRAMS = ("first", "second")
COUNTED = {"first": "main", "second": "main", "work": "hot"}  # The function of each object.
Word = str | Path


@dataclasses.dataclass(frozen=True)
class Event:
    """Some calls of one object's function."""
    serial: int
    object: str
    calls: int
    edit: int  # How often the shared source had been edited.


@dataclasses.dataclass
class Daemon:
    """A program that goes on running while its spool is merged, copied and removed."""
    process: subprocess.Popen
    spool: Path
    edit: int
    events: set[Event]
    has_file: bool = True


class World:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.home = Path(f"seed{seed}").resolve()
        self.serial = itertools.count()
        self.log: list[str] = []
        self.outcomes: collections.Counter[str] = collections.Counter()
        self.folders = [self.home / "build"]  # The last is where the build folder is now.
        self.compiled_in = self.folders[0]
        self.edits = 0
        self.spools: dict[Path, set[Event]] = {}
        self.dpis: dict[Path, set[Event]] = {}
        self.held: dict[str, set[Event]] = {name: set() for name in COUNTED}
        self.has_sums = False  # Whether runs were ever summed, which cannot be undone.
        self.daemon: Optional[Daemon] = None
        self.build.mkdir(parents=True)
        self.compile(COUNTED)

    @property
    def build(self) -> Path:
        return self.folders[-1]

    def fresh(self, pattern: str) -> Path:
        return self.home / pattern.format(next(self.serial))

    def command(self, *words: Word, may_fail: bool = False) -> subprocess.CompletedProcess:
        self.log.append(shlex.join(map(str, words)))
        result = subprocess.run(words, cwd=self.build, capture_output=True, text=True, check=False)
        self.log += ["    " + line for line in result.stderr.splitlines()]
        assert may_fail or result.returncode == 0, f"status {result.returncode}"
        return result

    def remaps(self) -> list[str]:
        return [f"--remap={old}={self.build}" for old in self.folders[:-1]]

    def compile(self, objects: Iterable[str]) -> None:
        shared = self.home / "work.c"
        shared.write_text("\n" * self.edits + (SOURCES / "work.c").read_text())
        for name in objects if self.compiled_in == self.build else COUNTED:
            source = shared if name == "work" else SOURCES / "main.c"
            self.command("arctally", "gcc", "--coverage", "-c", source, "-o", f"{name}.o")
        for name in PROGRAMS:
            self.command("arctally", "gcc", "--coverage", f"{name}.o", "work.o", "-o", name)
        self.compiled_in = self.build

    def event(self, name: str, calls: int, edit: Optional[int] = None) -> Event:
        return Event(next(self.serial), name, calls, self.edits if edit is None else edit)

    def current(self, events: set[Event], name: str) -> set[Event]:
        return {event for event in events
                if event.object == name and (name != "work" or event.edit == self.edits)}

    def count_in(self, gcda: Path) -> int:
        report = json.loads(self.command("gcov", "--json-format", "--stdout", gcda).stdout)
        return sum(function["execution_count"] for file in report["files"]
                   for function in file["functions"] if function["name"] == COUNTED[gcda.stem])

    def check(self, names: Iterable[str]) -> None:
        for name in names:
            wanted, found = total(self.held[name]), self.count_in(self.build / f"{name}.gcda")
            assert wanted == found, f"{name}.gcda should have {wanted} calls, and has {found}"

    def pick_spool(self) -> Path:
        if not self.spools or self.random.random() < 0.1:
            self.spools[self.fresh("spool{}")] = set()
        return self.random.choice(list(self.spools))

    def pick_inputs(self) -> tuple[list[Path], set[Event]]:
        inputs = {path: events for path, events in (self.spools | self.dpis).items() if events}
        paths = self.random.sample(list(inputs), min(len(inputs), self.random.choice((1, 1, 2, 9))))
        return paths, set().union(*(inputs[path] for path in paths))

    def profile_files(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.build.glob("*.gcda")}

    def merge_command(self, *words: Word) -> bool:
        """Only runs that were summed with others may lead to a refusal, which changes nothing."""
        before = self.profile_files()
        result = self.command("arctally-merge", *self.remaps(), *words, may_fail=True)
        if result.returncode:
            assert self.has_sums and "would count twice" in result.stderr, "a needless refusal"
            assert before == self.profile_files(), "a refusal changed the files"
        self.outcomes["refused" if result.returncode else "done"] += 1
        return result.returncode == 0

    def killer(self) -> list[str]:
        """The start of a command that kills the rest at one of its first changes to a file."""
        calls = self.random.choice(("pwrite64", "fdatasync", "/^rename", "/^unlink"))
        return ["strace", "-o", "/dev/null", "-e", f"trace={calls}",
                "-e", f"inject={calls}:signal=KILL:when={self.random.randint(1, 3)}"]

    # The steps.

    def run(self, ending: tuple[str, ...] = ()) -> None:
        spool, program = self.pick_spool(), self.random.choice(PROGRAMS)
        calls, label = self.random.randrange(1, 10**4), self.random.choice("aab")
        self.command("env", f"ARCTALLY_DIR={spool}", f"ARCTALLY_LABEL={label}", f"./{program}",
                     str(calls), *ending, may_fail=bool(ending))
        self.spools[spool] |= {self.event(program, 1), self.event("work", calls)}

    def run_and_kill(self) -> None:
        self.run(("kill",))

    def run_without_spool(self) -> None:
        if self.compiled_in == self.build:
            program, calls = self.random.choice(PROGRAMS), self.random.randrange(1, 10**4)
            self.command(f"./{program}", str(calls))
            self.held[program].add(self.event(program, 1))
            self.held["work"].add(self.event("work", calls))
            self.check((program, "work"))

    def serve(self) -> None:
        if not self.daemon:
            spool, label = self.pick_spool(), f"daemon{next(self.serial)}"
            words = ["env", f"ARCTALLY_DIR={spool}", f"ARCTALLY_LABEL={label}", "./first", "-"]
            self.log.append(shlex.join(words) + " &")
            process = subprocess.Popen(words, cwd=self.build, text=True, stdin=subprocess.PIPE,
                                       stdout=subprocess.PIPE)
            self.daemon = Daemon(process, spool, self.edits, {self.event("first", 1)})
        daemon, calls = self.daemon, self.random.randrange(1, 10**4)
        self.log.append(f"# the daemon makes {calls} calls")
        print(calls, file=daemon.process.stdin, flush=True)
        daemon.process.stdout.readline()
        daemon.events.add(self.event("work", calls, daemon.edit))
        if daemon.has_file:
            self.spools[daemon.spool] |= daemon.events

    def stop_daemon(self) -> None:
        if self.daemon:
            self.log.append("# the daemon ends")
            self.daemon.process.communicate()
            self.spools.setdefault(self.daemon.spool, set()).update(self.daemon.events)
            self.daemon = None

    def copy_spool(self) -> None:
        spool, copy = self.pick_spool(), self.fresh("copy{}")
        if self.spools[spool]:
            self.command("sh", "-c", 'mkdir "$1" && cp -r "$0"/* "$1"', spool, copy)
            self.spools[copy] = set(self.spools[spool])

    def remove_spool(self) -> None:
        spool = self.pick_spool()
        self.command("rm", "-rf", spool)
        self.spools[spool] = set()
        if self.daemon and self.daemon.spool == spool:
            self.daemon.has_file = False

    def pack(self) -> None:
        inputs, events = self.pick_inputs()
        dpi = self.random.choice([*self.dpis, self.fresh("sum{}.dpi")])
        if inputs and self.merge_command("-o", dpi, *inputs):
            self.dpis[dpi] = events
            self.has_sums = True

    def compact(self) -> None:
        spool = self.pick_spool()
        if self.spools[spool]:
            kill = self.killer() if self.random.random() < 0.4 else []
            self.command(*kill, "arctally-merge", "--compact", *self.remaps(), spool,
                         may_fail=bool(kill))
            self.has_sums = True

    def clean(self) -> None:
        for name in self.random.choice((COUNTED, COUNTED, ("work",), ("first",))):
            self.command("rm", "-f", f"{name}.gcda")
            self.held[name] = set()

    def move(self) -> None:
        self.stop_daemon()
        old = self.build
        self.folders.append(self.fresh("build{}"))
        self.log.append(f"mv {old} {self.build}")
        old.rename(self.build)

    def rebuild(self) -> None:
        self.compile([self.random.choice(list(COUNTED))])

    def edit(self) -> None:
        self.edits += 1
        self.compile(["work"])
        self.held["work"] = set()

    def merge(self) -> None:
        inputs, events = self.pick_inputs()
        if not inputs:
            return
        if not self.merge_command(*inputs):
            inputs = inputs[:1]
            events = (self.spools | self.dpis)[inputs[0]]
            self.command("rm", "-f", *(f"{name}.gcda" for name in COUNTED))
            self.held = {name: set() for name in COUNTED}
            assert self.merge_command(*inputs), "deleting the .gcda files was no remedy"
        for name, held in self.held.items():
            held |= self.current(events, name)
        self.check(name for name in COUNTED if self.current(events, name))

    def merge_and_kill(self) -> None:
        """Each file must be as it was, or as a whole merge would leave it."""
        inputs, events = self.pick_inputs()
        if not inputs:
            return
        before = self.profile_files()
        self.command(*self.killer(), "arctally-merge", "-j", "1", *self.remaps(), *inputs,
                     may_fail=True)
        for path, contents in self.profile_files().items():
            if contents != before.get(path):
                self.held[path.stem] |= self.current(events, path.stem)
                self.check([path.stem])

    def merge_over(self) -> None:
        """With -o, each object of the inputs replaces its file."""
        inputs, events = self.pick_inputs()
        remaps = [f"--remap={folder}=/" for folder in self.folders]
        before = self.profile_files()
        if inputs and self.merge_command(*remaps, "-o", ".", *inputs):
            self.has_sums = True
            for path, contents in self.profile_files().items():
                if contents != before.get(path) or self.current(events, path.stem):
                    self.held[path.stem] = self.current(events, path.stem)
            self.check(name for name in COUNTED if self.current(events, name))

    def steps(self) -> dict[Callable[[], None], int]:
        """Each with its weight."""
        return {
            self.run: 16, self.run_and_kill: 8, self.run_without_spool: 3, self.serve: 6,
            self.stop_daemon: 2, self.copy_spool: 3, self.remove_spool: 2, self.pack: 6,
            self.clean: 3, self.move: 1, self.rebuild: 2, self.edit: 1, self.merge: 18,
            self.merge_and_kill: 5, self.merge_over: 2, self.compact: 5,
        }


def total(events: set[Event]) -> int:
    return sum(event.calls for event in events)


def play(seed: int, length: int) -> collections.Counter[str]:
    world = World(seed)
    steps = world.steps()
    try:
        for step in world.random.choices(list(steps), list(steps.values()), k=length):
            step()
        world.merge()
    except AssertionError as failure:
        sys.exit("\n".join(world.log).replace(f"{world.home}/", "") + f"\nseed {seed}: {failure}")
    finally:
        world.stop_daemon()
    shutil.rmtree(world.home)
    return world.outcomes


def main() -> None:
    for name in ("ARCTALLY_DIR", "PROF_DIR", "GCOV_PREFIX"):
        os.environ.pop(name, None)
    length, *seeds = map(int, sys.argv[1:])
    outcomes = sum((play(seed, length) for seed in seeds), collections.Counter())
    print(f"{len(seeds)} sequences: {outcomes['done']} merges done, {outcomes['refused']} refused")
    # One sequence can stay tangled for long, so the share of refusals says little about it.
    if len(seeds) >= 4 and 4 * outcomes["refused"] > outcomes["done"]:
        sys.exit("too many merges were refused")


if __name__ == "__main__":
    main()
