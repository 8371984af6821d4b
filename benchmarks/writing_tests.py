#!/usr/bin/env python3
"""`sneakpath harden` with no model beside Pynguin and EvoSuite, on the same mutants."""

import argparse
import hashlib
import json
import math
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Optional

from fault_finding import Outcome, measured
from measure import SNEAKPATH, TARGET, print_table
from untested_classes import SUBJECTS, Subject
from writing_peers import evosuite, pynguin

CACHE = TARGET / "writing-tests"
# The limits hold for a class of so many lines, and grow in proportion.
LINES, CPU_SECONDS, CHARACTERS = 50, 60, 8_000
# `--effort` counts steps, and the result counts calls. This rate is that of simple code.
STEPS_OF_A_CALL = 1.5


@dataclass(frozen=True)
class Options:
    binary: Path = SNEAKPATH
    long_effort: int = 2
    """The effort of the long run, as a multiple of the default run's."""


@dataclass(frozen=True)
class Suite:
    file_name: str
    text: str
    cpu_seconds: float
    seconds: int
    """The time that our run took, or that a peer was given to search."""
    calls: int = 0


@dataclass(frozen=True)
class Score:
    mutants: dict[str, str]
    """By id, what each one changes."""
    killers: dict[str, str]
    """By the id of each killed mutant, a test that kills it."""


@dataclass(frozen=True)
class Run:
    suite: Suite
    score: Score


@contextmanager
def project(subject: Subject) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        subject.lay_out(Path(scratch))
        yield Path(scratch)


def sneakpath(binary: Path, folder: Path, *arguments: object) -> Outcome:
    outcome = measured([binary, *arguments, "--jobs", 1, "--json"], folder)
    if outcome.status != 0:
        sys.exit(f"status {outcome.status} from {arguments}:\n{outcome.output}")
    return outcome


def harden(subject: Subject, binary: Path, *flags: object) -> Suite:
    stem = subject.file.stem
    file = subject.test_file(f"{stem}Test.java" if subject.is_java else f"test_{stem}.py")
    with project(subject) as folder:
        started = time.perf_counter()
        outcome = sneakpath(binary, folder, "harden", "--mutate", subject.file, "-o", file, *flags)
        seconds = math.ceil(max(time.perf_counter() - started, outcome.cpu_seconds))
        calls = json.loads(outcome.output)["calls"]
        return Suite(file.name, (folder / file).read_text(), outcome.cpu_seconds, seconds, calls)


def ask_peer(subject: Subject, seconds: int) -> Suite:
    with project(subject) as folder:
        written = (evosuite if subject.is_java else pynguin)(subject, folder, seconds)
        return Suite(written.file.name, written.file.read_text(), written.cpu_seconds, seconds)


def change_of(mutant: dict[str, Any], lines: Sequence[str]) -> str:
    start, end = mutant["location"]["start"], mutant["location"]["end"]
    stop = end["column"] - 1 if end["line"] == start["line"] else None
    old = lines[start["line"] - 1][start["column"] - 1 : stop]
    return f"line {start['line']}, `{old}` to `{' '.join(mutant['replacement'].split())}`"


def score(subject: Subject, suite: Suite, binary: Path) -> Score:
    file = subject.test_file(suite.file_name)
    with project(subject) as folder:
        (folder / file).write_text(suite.text)
        flags = ["--operators", "lean", "--kills", "first", "--matrix", "matrix.json"]
        sneakpath(binary, folder, "score", "--mutate", subject.file, "--suite", file, *flags)
        matrix = json.loads((folder / "matrix.json").read_text())
    tests = {it["id"]: it["name"] for each in matrix["testFiles"].values() for it in each["tests"]}
    (source,) = matrix["files"].values()
    lines = source["source"].splitlines()
    mutants = [it for it in source["mutants"] if it["status"] not in ("Ignored", "CompileError")]
    killed = [it for it in mutants if it["status"] in ("Killed", "Timeout")]
    return Score(
        {it["id"]: change_of(it, lines) for it in mutants},
        {it["id"]: ", ".join(tests[test] for test in it.get("killedBy", [])) for it in killed},
    )


def stored(entry: Path) -> Run:
    fields = json.loads(entry.read_text())
    return Run(Suite(**fields["suite"]), Score(**fields["score"]))


def store(entry: Path, run: Run) -> Run:
    entry.parent.mkdir(parents=True, exist_ok=True)
    entry.write_text(json.dumps(asdict(run), indent=1))
    entry.with_name(f"{entry.stem}-{run.suite.file_name}").write_text(run.suite.text)
    return run


def runs_of(name: str, options: Options) -> tuple[Run, dict[str, Run]]:
    """This binary's default run, and all the others by name. Only what is not stored is run."""
    subject, binary, folder = SUBJECTS[name], options.binary, CACHE / name

    def once(label: str, write: Callable[[], Suite]) -> Run:
        entry = folder / f"{label}.json"
        if entry.exists():
            return stored(entry)
        print(f"{name}: {label}", file=sys.stderr, flush=True)
        suite = write()
        return store(entry, Run(suite, score(subject, suite, binary)))

    default = f"default-{hashlib.sha256(binary.read_bytes()).hexdigest()[:8]}"
    ours = once(default, lambda: harden(subject, binary))
    once("peer", lambda: ask_peer(subject, ours.suite.seconds))
    steps = round(options.long_effort * STEPS_OF_A_CALL * ours.suite.calls)
    longer = ["--seed", 1, "--effort", f"{steps}steps"]
    if steps > 0:
        once(f"long-{options.long_effort}", lambda: harden(subject, binary, *longer))

    others = {}
    for entry in sorted(set(folder.glob("*.json")) - {folder / f"{default}.json"}):
        run = stored(entry)
        # Another binary may have made other mutants.
        if run.score.mutants.keys() != ours.score.mutants.keys():
            run = store(entry, replace(run, score=score(subject, run.suite, binary)))
        others[entry.stem] = run
    return ours, others


def missed(ours: Run, others: dict[str, Run]) -> dict[str, str]:
    """By the id of each mutant that only other runs kill, those runs and their tests."""
    killers: dict[str, list[str]] = {}
    for label, run in others.items():
        for mutant, test in run.score.killers.items():
            if mutant not in ours.score.killers:
                killers.setdefault(mutant, []).append(f"{label} ({test})")
    return {mutant: ", ".join(runs) for mutant, runs in killers.items()}


def writing_tests(
    names: Sequence[str] = tuple(SUBJECTS), options: Optional[Options] = None
) -> None:
    rows, notes, totals = [], [], [0] * 5
    for name in names:
        ours, others = runs_of(name, options or Options())
        with project(SUBJECTS[name]) as folder:
            lines = SUBJECTS[name].lines_of_code(folder)
        misses, peer, scale = missed(ours, others), others["peer"], max(lines / LINES, 1)
        killed = len(ours.score.killers)
        counts = [lines, len(ours.score.mutants), killed + len(misses), killed]
        counts.append(len(peer.score.killers))
        totals = [total + count for total, count in zip(totals, counts)]
        costs = [ours.suite.cpu_seconds, CPU_SECONDS * scale, len(ours.suite.text)]
        costs += [CHARACTERS * scale, peer.suite.seconds, peer.suite.cpu_seconds]
        rows.append([name, *(f"{each:,.0f}" for each in (*counts, *costs))])
        for mutant, killers in misses.items():
            notes.append(f"- Missed, {name}, {ours.score.mutants[mutant]}: {killers}.")
    rows.append(["all", *(f"{total:,}" for total in totals), *[""] * 6])
    kills = ["killed by any run", "`harden`", "the peer"]
    limits = ["CPU seconds", "limit", "characters", "limit"]
    peers = ["the peer's seconds to search", "its CPU seconds"]
    print_table(["class", "lines", "mutants", *kills, *limits, *peers], rows)
    print(f"`harden` kills {totals[3] / totals[2]:.1%} of what any run kills.\n", *notes, sep="\n")


def main() -> None:
    parser, usual = argparse.ArgumentParser(description=__doc__), Options()
    parser.add_argument("names", nargs="*", metavar="CLASS", help=", ".join(SUBJECTS))
    parser.add_argument("--binary", type=lambda it: Path(it).resolve(), default=usual.binary)
    parser.add_argument(
        "--long-effort",
        type=int,
        default=usual.long_effort,
        metavar="N",
        help="add a run with about N times the default run's effort, or none for 0",
    )
    arguments = vars(parser.parse_args())
    names = arguments.pop("names") or list(SUBJECTS)
    if unknown := [name for name in names if name not in SUBJECTS]:
        parser.error(f"there is no class {unknown[0]}")
    writing_tests(names, Options(**arguments))


if __name__ == "__main__":
    main()
