"""Starts pytest once, and forks it for each run just before it loads any of the project's code.

Each line of input asks for a run. The answer is the child's status, as `waitpid` gives it.
"""

from __future__ import annotations

import gc
import os
import runpy
import signal
import sys


class Server:
    def __init__(self) -> None:
        self.is_child = False
        self.folder = os.getcwd()
        self.output = sys.argv.pop(1)

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        """A plugin, or pytest itself, may import the mutated code."""
        if name == "sneakpath_runtime":
            self.become_child()

    def become_child(self) -> None:
        """Returns once in each child, and never in the parent."""
        if self.is_child:
            return
        sys.meta_path.remove(self)
        gc.freeze()
        while self.requests.readline():
            if (child := os.fork()) == 0:
                self.start_run()
                return
            status = os.waitpid(child, 0)[1]
            end_strays()
            os.write(self.replies, b"%d\n" % status)
        os._exit(0)

    def start_run(self) -> None:
        self.is_child = True
        self.requests.close()
        os.close(self.replies)
        output = os.open(self.output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND)
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.close(output)
        # A mutant may have removed the folder, which has then been made again.
        os.chdir(self.folder)

    def serve(self) -> None:
        self.requests, self.replies = os.fdopen(os.dup(0), "rb", 0), os.dup(1)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.meta_path.insert(0, self)
        # As `python -m` has it.
        sys.path[0] = self.folder
        runpy.run_module("pytest", run_name="__main__", alter_sys=True)


def end_strays() -> None:
    """Whatever the tests have left running is in this process's group."""
    usual = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.killpg(0, signal.SIGTERM)
    signal.signal(signal.SIGTERM, usual)


SERVER = Server()
