"""Answers requests."""

from __future__ import annotations

import json
import os
import sys
from typing import BinaryIO

from .program import HarnessError, Program
from .subject import Subject
from .values import Message


def take_channel() -> tuple[BinaryIO, BinaryIO]:
    """Moves the protocol off descriptors 0 and 1, where C code and subprocesses would meet it."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return requests, replies


def serve() -> None:
    requests, replies = take_channel()
    file, *paths = sys.argv[1:]
    sys.argv = [file]
    # Bound now, since the program may patch the json module.
    decode = json.JSONDecoder().decode
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode

    def send(reply: object) -> None:
        replies.write(encode(reply).encode(errors="replace") + b"\n")
        replies.flush()

    for line in requests:
        request: Message = decode(line.decode())
        try:
            if request["op"] == "hello":
                subject = Subject(Program(file, paths), request["driver"])
                send({"protocol": 1, "batch": True, "has_clock": True, **subject.describe()})
            elif request["op"] == "bind":
                subject.bind(request)
                send({})
            elif request["op"] == "reset":
                subject.reset()
                send({})
            elif request["op"] in ("step", "wait"):
                reply = subject.perform(subject.prepare(request))
                send({"outputs": [reply]} if isinstance(reply, str) else reply)
            elif request["op"] == "run":
                calls = [subject.prepare(call) for call in request["calls"]]
                for test in request["tests"]:
                    send(subject.run_test(calls, test))
            elif request["op"] == "check":
                send(subject.check(request["state"]))
            else:
                raise HarnessError(f"the Python driver does not support `{request['op']}`")
        except HarnessError as error:
            send({"harness_error": str(error)})
