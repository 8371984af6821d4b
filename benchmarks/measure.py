"""Runs one command and measures it."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
SNEAKPATH = TARGET / "release" / "sneakpath"
REPEATS = 3
# A run that takes longer than this is steady enough to be measured once.
LONG_SECONDS = 5.0


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    cpu_seconds: float
    peak_mb: float

    def json(self) -> dict[str, Any]:
        fields: dict[str, Any] = json.loads(self.output)
        return fields

    def cost(self) -> list[str]:
        return [f"{self.seconds:.2f}", f"{self.cpu_seconds:.2f}", f"{self.peak_mb:.0f}"]


COST_HEADINGS = ["seconds", "CPU seconds", "MB"]


class Failed(SystemExit):
    def __init__(self, command: Sequence[str | Path], status: int) -> None:
        super().__init__(f"status {status} from: {' '.join(map(str, command))}")
        self.status = status


def run_once(command: Sequence[str | Path], folder: Path) -> Run:
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            raise Failed(command, child.returncode)
        output.seek(0)
        return Run(output.read(), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def run(command: Sequence[str | Path], folder: Path = ROOT) -> Run:
    """The run of median duration."""
    runs = [run_once(command, folder)]
    while len(runs) < REPEATS and runs[0].seconds < LONG_SECONDS:
        runs.append(run_once(command, folder))
    return sorted(runs, key=lambda each: each.seconds)[len(runs) // 2]


def run_within(cpu_seconds: int, command: Sequence[str | Path]) -> Run | None:
    """One run, or nothing if it needs more. A limit on CPU time is fair on a busy machine."""
    limited = f'ulimit -c 0 && ulimit -St {cpu_seconds} && exec "$@"'
    try:
        return run_once(["sh", "-c", limited, "sh", *command], ROOT)
    except Failed as failure:
        if failure.status != -signal.SIGXCPU:
            raise
        return None


def sneakpath(*arguments: str | Path) -> Run:
    return run([SNEAKPATH, *arguments, "--json"])


def corpus_file(path: str) -> Path:
    corpus = os.environ.get("SNEAKPATH_CORPUS")
    if not corpus:
        sys.exit("this benchmark needs SNEAKPATH_CORPUS, the folder of the model corpus")
    return Path(corpus).resolve() / path


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in [headings, ["---"] * len(headings), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)
