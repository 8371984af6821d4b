"""Starts pytest once, and forks it for each run.

A cold server forks just before pytest loads any of the project's code, and a warm one when all
tests are collected. It answers the first line of input once it is ready. Each further line asks for
a run, and the answer is the child's status, as `waitpid` gives it.
"""

from __future__ import annotations

import atexit
import contextlib
import gc
import os
import random
import runpy
import signal
import stat
import sys
import threading


class Server:
    def __init__(self) -> None:
        self.is_child = False
        self.folder = os.getcwd()
        self.is_warm = sys.argv.pop(1) == "warm"
        self.output = os.open(sys.argv.pop(1), os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND)
        self.status: int | None = None

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        """A plugin, or pytest itself, may import the mutated code."""
        if name == "sneakpath_runtime" and not self.is_warm:
            self.become_child()

    def become_child(self) -> None:
        """Returns once in each child, and never in the parent."""
        if self.is_child:
            return
        self.folder = os.getcwd()
        opened = {file: kind for file, kind in open_files().items() if file not in self.own_files}
        is_shared = any(stat.S_ISSOCK(kind) or stat.S_ISFIFO(kind) for kind in opened.values())
        if self.is_warm and (is_shared or threading.active_count() > 1):
            os.write(self.output, b"no fork would have the thread or the connection to itself\n")
            os._exit(1)
        # A fork shares these with its parent.
        offsets = {it: os.lseek(it, 0, os.SEEK_CUR) for it in opened if stat.S_ISREG(opened[it])}
        sys.meta_path.remove(self)
        gc.freeze()
        chance = random.getstate()
        self.requests.readline()
        os.write(self.replies, b"ready\n")
        while self.requests.readline():
            os.truncate(self.output, 0)
            for file, offset in offsets.items():
                os.lseek(file, offset, os.SEEK_SET)
            if (child := os.fork()) == 0:
                self.start_run()
                if self.is_warm:
                    # A fork seeds it anew, and the project may have seeded it.
                    random.setstate(chance)
                return
            status = os.waitpid(child, 0)[1]
            end_strays()
            os.write(self.replies, b"%d\n" % status)
        os._exit(0)

    def start_run(self) -> None:
        self.is_child = True
        self.requests.close()
        os.close(self.replies)
        # A mutant may have removed the folder, which has then been made again.
        os.chdir(self.folder)

    def serve(self) -> None:
        self.requests, self.replies = os.fdopen(os.dup(0), "rb", 0), os.dup(1)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(self.output, 1)
        os.dup2(self.output, 2)
        self.own_files = set(open_files())
        sys.meta_path.insert(0, self)
        # As `python -m` has it.
        sys.path[0] = self.folder
        atexit.register(self.exit_at_once)
        try:
            runpy.run_module("pytest", run_name="__main__", alter_sys=True)
        except SystemExit as ending:
            self.status = ending.code if isinstance(ending.code, int) else None
            raise

    def exit_at_once(self) -> None:
        """It is the last handler. To take all modules apart would cost more than most tests do."""
        if self.status is not None:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(self.status)


def open_files() -> dict[int, int]:
    """The mode of each descriptor."""
    modes = {}
    for file in map(int, os.listdir("/dev/fd")):
        with contextlib.suppress(OSError):
            modes[file] = os.fstat(file).st_mode
    return modes


def end_strays() -> None:
    """Whatever the tests have left running is in this process's group."""
    usual = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.killpg(0, signal.SIGTERM)
    signal.signal(signal.SIGTERM, usual)


SERVER = Server()
