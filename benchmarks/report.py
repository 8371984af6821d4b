"""Writes and opens the report of a large imported run, in which every test reaches every mutant."""

import json
import os
import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from measure import COST_HEADINGS, SNEAKPATH, print_table, run, run_once

MUTANTS_ON_A_LINE = 4


def elements_report(mutants: int, tests: int) -> str:
    """The kills are random, so the rows do not pack into runs."""
    chance = random.Random(0)
    names = [str(test) for test in range(tests)]
    entries = []
    for mutant in range(mutants):
        killers = chance.sample(names, int(tests * chance.choice([0, 0.01, 0.1, 0.5])))
        line = mutant // MUTANTS_ON_A_LINE + 1
        entries.append(
            {
                "id": str(mutant),
                "mutatorName": f"operator{mutant % 9}",
                "replacement": "-*/%"[mutant % MUTANTS_ON_A_LINE],
                "location": {
                    "start": {"line": line, "column": 15},
                    "end": {"line": line, "column": 16},
                },
                "status": "Killed" if killers else "Survived",
                "killedBy": killers,
                "testsCompleted": tests,
            }
        )
    lines = [f"total = total + {line};\n" for line in range(mutants // MUTANTS_ON_A_LINE)]
    listed = [{"id": name, "name": f"test {name}"} for name in names]
    return json.dumps(
        {
            "schemaVersion": "2",
            "config": {"disableBail": True},
            "testFiles": {"sum.test.js": {"tests": listed}},
            "files": {"sum.js": {"source": "".join(lines), "mutants": entries}},
        }
    )


def save_elements(path: Path, mutants: int, tests: int) -> None:
    path.write_text(elements_report(mutants, tests))


def import_run(mutants: int, tests: int, folder: Path) -> None:
    # A child's peak memory is never below this process's, so another one makes the text.
    with ProcessPoolExecutor(1) as other:
        other.submit(save_elements, folder / "mutation.json", mutants, tests).result()
    run_once([SNEAKPATH, "score", "--import", "mutation.json"], folder)


def seconds_to_open(page: Path, expected: str) -> float:
    """From starting Chromium until it has run the page's script, printed the page and ended."""
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    options = ["--headless", "--disable-background-networking", "--dump-dom", *sandbox]
    profile = f"--user-data-dir={page.parent / 'profile'}"
    opened = run(["chromium", *options, profile, page.as_uri()], page.parent)
    if expected not in opened.output:
        sys.exit(f"{page.name} does not show `{expected}`")
    return opened.seconds


def report() -> None:
    rows = []
    for mutants, tests in [(1_000, 100), (10_000, 1_000)]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            import_run(mutants, tests, folder)
            page, blank = folder / "report.html", folder / "blank.html"
            written = run([SNEAKPATH, "report", "-o", page], folder)
            blank.write_text("<p>blank")
            opened = seconds_to_open(page, f"{mutants:,} of {mutants:,} code mutants")
            times = [f"{seconds:.2f}" for seconds in (opened, seconds_to_open(blank, "blank"))]
            size = f"{page.stat().st_size / 1e6:.1f}"
        rows.append([f"{mutants:,}", f"{tests:,}", *written.cost(), size, *times])
    opening = ["file, MB", "seconds to open", "a blank page"]
    print_table(["mutants", "tests", *COST_HEADINGS, *opening], rows)
