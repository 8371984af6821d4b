"""Learns a machine's table with AALpy, in its process. Arguments: the table, a set-up and a seed.

`defaults` is KV with random Wp as it comes. `until-right` is L# with the same tester, which goes on
for as long as the hypothesis is wrong: a user cannot know that, but it gives the cost of learning.
"""

import importlib
import json
import random
import sys
from pathlib import Path
from typing import Any

# Only the benchmark's own environment has AALpy, so the type checker cannot import it.
algorithms = importlib.import_module("aalpy.learning_algs")
SUL: Any = importlib.import_module("aalpy.base").SUL
RandomWp: Any = importlib.import_module("aalpy.oracles.WpMethodEqOracle").RandomWpMethodEqOracle


class Counted(SUL):  # type: ignore[misc]
    """Counts the steps and resets that get past AALpy's cache."""

    def __init__(self, rows: list[list[int]]) -> None:
        super().__init__()
        self.rows, self.state, self.cost = rows, 0, 0

    def pre(self) -> None:
        self.state = 0
        self.cost += 1

    def post(self) -> None:
        pass

    def step(self, letter: int) -> int:
        self.cost += 1
        self.state, output = self.rows[self.state][2 * letter : 2 * letter + 2]
        return output


def is_right(hypothesis: Any, rows: list[list[int]]) -> bool:
    pairs = [(hypothesis.initial_state, 0)]
    for state, row in pairs:
        for letter, (target, output) in enumerate(
            zip(rows[row][::2], rows[row][1::2], strict=True)
        ):
            if state.output_fun[letter] != output:
                return False
            if (state.transitions[letter], target) not in pairs:
                pairs.append((state.transitions[letter], target))
    return True


class UntilRight(RandomWp):  # type: ignore[misc]
    def __init__(self, inputs: list[int], system: Counted) -> None:
        super().__init__(inputs, system, expected_length=4, num_tests=sys.maxsize)
        self.rows = system.rows

    def find_cex(self, hypothesis: Any) -> Any:
        return None if is_right(hypothesis, self.rows) else super().find_cex(hypothesis)


def main() -> None:
    table, set_up, seed = sys.argv[1:]
    random.seed(int(seed))
    rows = [[int(cell) for cell in row.split()] for row in Path(table).read_text().splitlines()]
    inputs, system = list(range(len(rows[0]) // 2)), Counted(rows)
    if set_up == "defaults":
        learner, tester = algorithms.run_KV, RandomWp(inputs, system)
    else:
        learner, tester = algorithms.run_Lsharp, UntilRight(inputs, system)
    machine = learner(inputs, system, tester, "mealy", print_level=0)
    print(json.dumps({"cost": system.cost, "is_right": is_right(machine, rows)}))


if __name__ == "__main__":
    main()
