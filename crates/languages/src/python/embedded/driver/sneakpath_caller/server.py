"""Answers requests."""

from __future__ import annotations

import json
import os
import sys

from sneakpath_driver.link import take_channel, test_announcer
from sneakpath_driver.program import HarnessError

from .catalogue import Catalogue
from .guard import Guard
from .machine import guard_machine
from .project import Project
from .runner import Runner
from .timing import WatchedClock
from .variables import Variables


def serve() -> None:
    requests, replies = take_channel()
    job = json.loads(sys.argv.pop())
    is_disturbed = "SNEAKPATH_DISTURBED" in os.environ
    # Bound now, since the code may patch these modules.
    decode, leave = json.JSONDecoder().decode, os._exit
    encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode

    def send(reply: object) -> None:
        replies.write(encode(reply).encode() + b"\n")
        replies.flush()

    for line in requests:
        request = decode(line.decode())
        if request["op"] == "list":
            clock, guard = WatchedClock(is_disturbed), Guard(job["root"])
            guard_machine(guard)
            variables = Variables(guard)
            try:
                project = Project(job)
                announce = test_announcer() or (lambda: None)
                catalogue = Catalogue(project)
            except HarnessError as error:
                send({"error": str(error)})
                break
            # Only the process that the search starts from is asked for its sorts.
            listing = catalogue.describe(has_hints=not (is_disturbed or project.is_mutant()))
            runner = Runner(project, catalogue, clock, guard)
            send({**listing, "variables": variables.read})
            continue
        announce()
        for script in request["scripts"]:
            run = runner.run(script, request["keeps_state"])
            announce()
            send(run)
    # The code's threads and exit hooks have nothing more to tell.
    leave(0)
