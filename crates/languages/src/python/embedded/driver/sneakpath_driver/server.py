"""Answers requests."""

from __future__ import annotations

import json
import sys

from .ending import Exit
from .link import take_channel
from .program import HarnessError, Program, Source
from .subject import Subject
from .values import Message

OFFERS = ("batch", "clean_up", "has_clock", "instances", "unobserved")


def serve() -> None:
    requests, replies = take_channel()
    file, *paths = sys.argv[1:]
    sys.argv = [file]
    # Bound now, since the program may patch the json module.
    decode = json.JSONDecoder().decode
    encode = json.JSONEncoder(
        ensure_ascii=False, check_circular=False, separators=(",", ":")
    ).encode

    ending = Exit()

    def send(reply: object) -> None:
        replies.write(encode(reply).encode(errors="replace") + b"\n")
        replies.flush()
        ending.note_hooks()

    for line in requests:
        request: Message = decode(line.decode())
        try:
            if request["op"] == "hello":
                settings = request["driver"]
                subject = Subject(Program(Source(file, settings["library"]), paths), settings)
                send({"protocol": 1, **dict.fromkeys(OFFERS, True), **subject.describe()})
            elif request["op"] == "bind":
                subject.bind(request)
                send({})
            elif request["op"] == "reset":
                subject.reset()
                send({})
            elif request["op"] == "clean_up":
                send(subject.clean_up())
            elif request["op"] in ("step", "wait"):
                if request.get("instance") == 2:
                    reply = subject.perform_on_second(request)
                else:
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
    ending.begin()
