#!/usr/bin/env python3
"""earmark's driver for OpenTofu modules. Each run answers one call of the driver protocol."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("the opentofu driver needs Python 3.11 or later as `python3` on PATH")
    # An installed driver's directory must stay as it was installed.
    sys.dont_write_bytecode = True

    from calls import answer
    from worker import run_detached

    sys.exit(run_detached(answer, sys.stdin.buffer.read()))
