#!/usr/bin/env python3
"""Scores real projects with the bare command, and checks some verdicts without Sneakpath.

Each sampled mutant is written into the project as a plain edit, and the project's own test command
is run. It must pass for a survivor, and fail for a mutant that is killed or does not compile.
"""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import SNEAKPATH, print_table
from projects import Project, installed, known

VERDICTS_CHECKED = 30
SURVIVING = ("Survived", "NoCoverage")
# Its edit changes nothing that is built, so the tests pass.
UNCOMPILED = "the build leaves this code out"
MAX_KIB = 8 << 20


@dataclass(frozen=True)
class Mutant:
    file: Path
    entry: dict[str, Any]

    def should_pass(self) -> bool:
        return self.entry["status"] in SURVIVING or self.entry.get("statusReason") == UNCOMPILED

    def applied_to(self, text: str) -> str:
        lines = text.split("\n")

        def offset(position: dict[str, int]) -> int:
            *before, line = lines[: position["line"]]
            units = line.encode("utf-16-le")[: 2 * (position["column"] - 1)]
            return sum(len(each) + 1 for each in before) + len(units.decode("utf-16-le"))

        start, end = (offset(self.entry["location"][key]) for key in ("start", "end"))
        return f"{text[:start]}{self.entry['replacement']}{text[end:]}"

    def __str__(self) -> str:
        entry = self.entry
        place = f"{self.file}:{entry['location']['start']['line']}"
        return f"{entry['id']} at {place} is {entry['status']} as {entry['replacement']!r}"


def passes(project: Project, patience: float | None) -> bool:
    # Python would take the bytecode of another edit of the same size and second.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    child = subprocess.Popen(
        ["sh", "-c", f"ulimit -d {MAX_KIB}; {project.test}"],
        cwd=project.folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        with suppress(subprocess.TimeoutExpired):
            child.wait(patience)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
    return child.wait() == 0


def agrees(project: Project, mutant: Mutant, patience: float) -> bool:
    original = mutant.file.read_bytes()
    try:
        mutant.file.write_bytes(mutant.applied_to(original.decode()).encode())
        return passes(project, patience) == mutant.should_pass()
    finally:
        mutant.file.write_bytes(original)


def score(project: Project, command: list[str]) -> tuple[dict[str, Any], list[Mutant]]:
    with tempfile.TemporaryDirectory() as scratch:
        matrix = Path(scratch, "matrix.json")
        line = [*command, "--fresh", "--json", "--kills", "first", "--matrix", str(matrix)]
        done = subprocess.run(line, cwd=project.folder, stdout=subprocess.PIPE, check=True)
        files = json.loads(matrix.read_text())["files"]
    mutants = [
        Mutant(project.folder / name, entry)
        for name, file in files.items()
        for entry in file["mutants"]
        if entry["status"] != "Ignored"
    ]
    return json.loads(done.stdout), mutants


def sample_of(mutants: list[Mutant], size: int) -> list[Mutant]:
    """Half are survivors where there are so many, since those are rarer and matter more."""
    shuffled = random.Random(0).sample(mutants, len(mutants))
    survivors = [each for each in shuffled if each.should_pass()][: size // 2]
    return [*survivors, *(each for each in shuffled if each not in survivors)][:size]


def check(project: Project, command: list[str], size: int) -> tuple[list[str], bool]:
    started = time.perf_counter()
    if not passes(project, None):
        sys.exit(f"{project.name}: `{project.test}` fails in {project.folder}")
    patience = 5 * (time.perf_counter() - started) + 5
    started = time.perf_counter()
    result, mutants = score(project, command)
    seconds = time.perf_counter() - started
    sample = sample_of(mutants, size)
    wrong = [mutant for mutant in sample if not agrees(project, mutant, patience)]
    for mutant in wrong:
        print(f"{project.name}: `{project.test}` disagrees that {mutant}", file=sys.stderr)
    suite = result["suites"][0]
    way = "plain edits" if suite["audit"]["fallback"] else "fast"
    counts = [suite["tests"], len(mutants), suite["code_killed"]]
    agreed = f"{len(sample) - len(wrong)} of {len(sample)}"
    row = [project.name, suite["name"], *map(str, counts), way, f"{seconds:.0f}", agreed]
    return row, not wrong


def main() -> None:
    # So that an edit is taken back.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known()))
    parser.add_argument("--folder", type=Path, help="a project of your own, which is edited")
    parser.add_argument("--test", help="the command that tests that project")
    parser.add_argument("--home", type=Path, help="keeps the projects; not in a repository")
    parser.add_argument("--binary", type=Path, default=SNEAKPATH)
    parser.add_argument("--sample", help="scores only so many mutants")
    parser.add_argument("--jobs")
    parser.add_argument("--checked", type=int, default=VERDICTS_CHECKED)
    given = parser.parse_args()
    if (given.folder is None) != (given.test is None) or set(given.names) - set(known()):
        parser.error("give known names, or both --folder and --test")
    command = [str(given.binary.resolve()), "score", "--mutate"]
    for flag in ("sample", "jobs"):
        command += [f"--{flag}", value] if (value := getattr(given, flag)) else []

    with tempfile.TemporaryDirectory() as scratch:
        home = (given.home or Path(scratch)).resolve()
        if given.folder:
            projects = [Project(given.folder.resolve().name, given.folder, given.test)]
        else:
            projects = [installed(name, home) for name in given.names or known()]
        rows, verdicts = zip(*(check(each, command, given.checked) for each in projects))
    headings = ["project", "runner", "tests", "mutants", "killed", "way", "seconds", "agree"]
    print_table(headings, rows)
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
