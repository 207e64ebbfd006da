"""Times `callsift browse` on a terminal against `callsift top`, on Linux.

usage: browse.py CALLSIFT SUBJECT PROFILE
Prints lines "SUBJECT NAME SECONDS KIB" for report.awk.
"""
import fcntl
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import sys
import termios
import time

ROUNDS, PRESSES = 5, 10000
DOWN, UP, BACK = "\033[B", "\033[A", "\x7f"

# Each key changes the screen, and the round ends where it began. It asks for no instructions.
ROUND = [DOWN, UP, "\033[6~", "\033[5~", "G", "g", "i", "i", "\r", "g", BACK, "/", "a", "l", BACK,
         BACK, BACK, "T", "g", DOWN, BACK, "f", UP, "\r", BACK, BACK, "?", BACK]


class Browser:
    def __init__(self, command):
        self.terminal, inner = pty.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        start = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=inner, stdout=inner, stderr=inner,
                                        env=dict(os.environ, TERM="xterm", LC_ALL="C.UTF-8"))
        os.close(inner)
        seen = b""
        while b"quit" not in seen:
            seen += os.read(self.terminal, 1 << 16)
        self.first_screen = time.perf_counter() - start

    def press(self, key):
        """A frame is written once it is complete, so its first byte ends the wait."""
        while select.select([self.terminal], [], [], 0.001)[0]:
            os.read(self.terminal, 1 << 16)
        start = time.perf_counter()
        os.write(self.terminal, key.encode())
        if not select.select([self.terminal], [], [], 60)[0]:
            sys.exit(f"browse.py: {key!r} changed nothing")
        return time.perf_counter() - start

    def kib(self, field):
        with open(f"/proc/{self.process.pid}/status") as status:
            return int(re.search(field + r":\s*(\d+)", status.read())[1])

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)


def time_top(command):
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main():
    callsift, subject, profile = sys.argv[1:]
    tops, firsts = [], []
    for _ in range(ROUNDS):
        tops.append(time_top([callsift, "top", profile]))
        browser = Browser([callsift, "browse", profile])
        firsts.append(browser.first_screen)
        browser.close()
    browser = Browser([callsift, "browse", profile])
    first_kib = browser.kib("VmHWM")
    for key in 2 * ROUND:
        browser.press(key)
    opened_kib = browser.kib("VmRSS")
    rounds = [[browser.press(key) for key in ROUND] for _ in range(PRESSES // len(ROUND) + 1)]
    keys = [statistics.median(times) for times in zip(*rounds)]
    print(subject, "browse-top", statistics.median(tops), 0)
    print(subject, "browse-first", statistics.median(firsts), first_kib)
    print(subject, "browse-key", statistics.median(keys), opened_kib)
    print(subject, "browse-slowest", max(keys), browser.kib("VmRSS"))
    print(subject, "browse-peak", 0, browser.kib("VmHWM"))
    browser.close()


main()
