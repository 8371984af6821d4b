"""Lists the words of AALpy's Wp oracle, and runs none. Arguments: a table, and extra states."""

import importlib
import itertools
import json
import sys
import time
from pathlib import Path
from typing import Any

# Only the benchmark's own environment has AALpy, so the type checker cannot import it.
automata = importlib.import_module("aalpy.automata")
oracle = importlib.import_module("aalpy.oracles.WpMethodEqOracle")

Word = tuple[int, ...]


def load(table: Path) -> Any:
    rows = [[int(cell) for cell in row.split()] for row in table.read_text().splitlines()]
    states = [automata.MealyState(number) for number in range(len(rows))]
    for state, row in zip(states, rows, strict=True):
        state.transitions = {at: states[target] for at, target in enumerate(row[::2])}
        state.output_fun = dict(enumerate(row[1::2]))
    return automata.MealyMachine(states[0], states)


def generate(mealy: Any, extra_states: int) -> set[Word]:
    """What the oracle's `find_cex` does, less sending each word."""
    mealy.compute_prefixes()
    inputs, depth = mealy.get_input_alphabet(), extra_states + 1
    access = {state.prefix for state in mealy.states}
    chords = {(*word, last) for word in access for last in inputs} - access
    first = oracle.first_phase_it(inputs, access, depth, mealy.compute_characterization_set())
    return set(itertools.chain(first, oracle.second_phase_it(mealy, inputs, chords, depth)))


def length(words: set[Word]) -> int:
    """Steps and resets, without the words that others begin with."""
    pairs = itertools.pairwise([*sorted(words), ()])
    return sum(len(word) + 1 for word, following in pairs if following[: len(word)] != word)


def main() -> None:
    mealy = load(Path(sys.argv[1]))
    # Under a limit on CPU time, the clock of the process moves in coarse ticks.
    loaded = time.thread_time()
    words = generate(mealy, int(sys.argv[2]))
    process = time.thread_time()
    print(json.dumps({"length": length(words), "generating": process - loaded, "process": process}))


if __name__ == "__main__":
    main()
