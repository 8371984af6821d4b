"""An adapter for a machine's table. Input 3 is called `i3`, and output 5 `o5`."""

import json
import sys
from pathlib import Path

Row = dict[str, tuple[int, str]]


def load(table: Path) -> list[Row]:
    rows = [line.split() for line in table.read_text().splitlines()]
    return [
        {f"i{at // 2}": (int(row[at]), f"o{row[at + 1]}") for at in range(0, len(row), 2)}
        for row in rows
    ]


def outputs(rows: list[Row], inputs: list[str]) -> list[str]:
    state, seen = 0, []
    for name in inputs:
        state, output = rows[state][name]
        seen.append(output)
    return seen


def main() -> None:
    rows, state = load(Path(sys.argv[1])), 0
    for line in sys.stdin:
        request = json.loads(line)
        replies: list[object]
        if request["op"] == "hello":
            replies = [{"protocol": 1, "batch": True}]
        elif request["op"] == "reset":
            state, replies = 0, [{}]
        elif request["op"] == "run":
            names = [call["input"] for call in request["calls"]]
            replies = [outputs(rows, [names[at] for at in test]) for test in request["tests"]]
        else:
            state, output = rows[state][request["input"]]
            replies = [{"outputs": [output]}]
        print("\n".join(map(json.dumps, replies)), flush=True)


if __name__ == "__main__":
    main()
