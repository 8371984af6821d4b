"""Rips the example web application, tests it, and scores mutants of its scripts."""

import shutil
import tempfile
from pathlib import Path

from measure import ROOT, SNEAKPATH, Run, print_table, run_once

MUTANTS = 250


def web() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(ROOT / "examples/notes", Path(scratch, "notes")))

        def once(*arguments: str) -> Run:
            return run_once([SNEAKPATH, *arguments, "--json"], folder)

        page = ["--impl", "index.html"]
        ripped = once("rip", "index.html", "-o", "ripped.sneak")
        once("generate", "ripped.sneak", "-o", "ripped.json")
        tested = once("test", "ripped.sneak", "--suite", "ripped.json", *page, "--jobs", "1")
        sample = ["--operators", "major,mujava,output", "--sample", str(MUTANTS)]
        scored = once("score", "--criterion", "transitions", "--mutate", *sample)
    steps, suite = tested.json()["steps"], scored.json()["suites"][0]
    mutants = scored.json()["code_mutants"]["total"]
    results = {
        "rip": (ripped, f"{ripped.json()['states']} states"),
        "test": (tested, f"{steps} events, {steps / tested.seconds:.0f} a second"),
        "score": (scored, f"{suite['steps']} steps kill {suite['code_killed']} of {mutants}"),
    }
    rows = [[name, result, f"{run.seconds:.1f}"] for name, (run, result) in results.items()]
    print_table(["command", "result", "seconds"], rows)
