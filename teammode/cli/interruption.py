"""Ctrl+C, a closed terminal and a request to terminate, for a command that has to end in good order."""

import os
import signal
import sys
import threading


def interruption() -> threading.Event:
    interrupted = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: interrupted.set())
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # As it is under nohup.

        def hung_up(*_: object) -> None:
            nowhere = os.open(os.devnull, os.O_WRONLY)  # Writing to a closed terminal fails.
            for stream in (sys.stdout, sys.stderr):
                if not os.path.isfile(stream.fileno()):
                    os.dup2(nowhere, stream.fileno())
            interrupted.set()

        signal.signal(signal.SIGHUP, hung_up)
    return interrupted
