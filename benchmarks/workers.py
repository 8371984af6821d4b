"""One worker against two, on a long run over the mutants of C programs."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from measure import COST_HEADINGS, ROOT, SNEAKPATH, Run, print_table, run_once

PROGRAM = "julian_day"


def score(jobs: int) -> tuple[Run, dict[str, tuple[str, list[str]]]]:
    """In a new copy, so that nothing is reused. Also gives each mutant's status and killers."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / "c_programs"
        shutil.copytree(ROOT / "examples" / "c_programs", copy, ignore=shutil.ignore_patterns(".*"))
        matrix = Path(scratch) / "matrix.json"
        options = ["--operators", "classic", "--jobs", str(jobs), "--matrix", str(matrix), "--json"]
        run = run_once([SNEAKPATH, "score", *options], copy / PROGRAM)
        files = json.loads(matrix.read_text())["files"].values()
    mutants = [mutant for file in files for mutant in file["mutants"]]
    return run, {each["id"]: (each["status"], each.get("killedBy", [])) for each in mutants}


def workers() -> None:
    (one, matrix), (two, other_matrix) = score(1), score(2)
    if matrix != other_matrix or one.json()["suites"] != two.json()["suites"]:
        sys.exit("one worker and two gave different results")
    rows = [
        [jobs, f"{len(matrix):,}", *run.cost(), f"{one.seconds / run.seconds:.2f}"]
        for jobs, run in (("1", one), ("2", two))
    ]
    print_table(["workers", "mutants", *COST_HEADINGS, "speed-up"], rows)
