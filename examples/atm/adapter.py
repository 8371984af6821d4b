"""The smallest adapter, as a template for any language: one JSON line out for each line in."""

import json
import sys

from atm import Atm

for line in sys.stdin:
    request = json.loads(line)
    reply: dict[str, object] = {}
    if request["op"] == "hello":
        reply["protocol"] = 1
    elif request["op"] == "reset":
        machine = Atm()
    elif request["op"] == "step":
        output = getattr(machine, request["input"])(**request["args"])
        reply["outputs"] = [output] if output else []
    print(json.dumps(reply), flush=True)
