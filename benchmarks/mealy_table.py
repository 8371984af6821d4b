"""A complete Mealy machine in numbers, so that every peer is given just what Sneakpath read."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from measure import ROOT, SNEAKPATH, run_once

ARROW = re.compile(r'^  "(.+?)" -> "(.+?)" \[label="(.+?) / (.*)"\];$', re.MULTILINE)
START = re.compile(r'__start0 -> "(.+)";')


def numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(dict.fromkeys(names))}


def reached(start: int, neighbours: list[set[int]]) -> set[int]:
    seen, pending = {start}, [start]
    while pending:
        new = neighbours[pending.pop()] - seen
        seen |= new
        pending += new
    return seen


@dataclass(frozen=True)
class MealyTable:
    # For each state and input, the target and the output. State 0 is the start.
    rows: list[list[tuple[int, int]]]

    @staticmethod
    def read(model: Path) -> "MealyTable":
        dot = run_once([SNEAKPATH, "convert", model, "--to", "dot"], ROOT).output
        arrows = ARROW.findall(dot)
        states = numbered([*START.findall(dot), *(arrow[0] for arrow in arrows)])
        inputs, outputs = (numbered(arrow[part] for arrow in arrows) for part in (2, 3))
        cells = {(source, sent): (states[to], outputs[seen]) for source, to, sent, seen in arrows}
        return MealyTable([[cells[state, sent] for sent in inputs] for state in states])

    def as_text(self) -> str:
        return "".join(" ".join(f"{to} {seen}" for to, seen in row) + "\n" for row in self.rows)

    def traps(self) -> list[int]:
        """One state of each part that nothing leaves, unless the start is in it."""
        onward = [{target for target, _ in row} for row in self.rows]
        back: list[set[int]] = [set() for _ in self.rows]
        for source, targets in enumerate(onward):
            for target in targets:
                back[target].add(source)
        traps, stuck = [], set(range(len(self.rows))) - reached(0, back)
        while stuck:
            state = min(stuck)
            while beyond := reached(state, onward) - reached(state, back):
                state = min(beyond)
            traps.append(state)
            stuck -= reached(state, back)
        return traps

    def as_graphwalker(self) -> str:
        """GraphWalker makes one walk, so it gets the fewest edges of reset that it needs."""
        arrows = [(source, target) for source, row in enumerate(self.rows) for target, _ in row]
        arrows += [(trap, 0) for trap in self.traps()]
        edges = [
            {
                "id": f"e{at}",
                "name": f"e_{at}",
                "sourceVertexId": f"v{a}",
                "targetVertexId": f"v{b}",
            }
            for at, (a, b) in enumerate(arrows)
        ]
        vertices = [{"id": f"v{at}", "name": f"v_{at}"} for at in range(len(self.rows))]
        model = {"name": "mealy", "startElementId": "v0", "vertices": vertices, "edges": edges}
        return json.dumps({"models": [model]})
