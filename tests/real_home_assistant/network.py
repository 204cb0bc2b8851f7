"""A network that has only loopback, so that nothing under test can reach anything else."""

import ctypes
import subprocess
from contextlib import contextmanager
from pathlib import Path

_NEW_NETWORK = 0x40000000


@contextmanager
def loopback_only():
    """Move this thread, and whatever it starts, into a new network namespace."""
    libc = ctypes.CDLL(None, use_errno=True)
    with Path("/proc/thread-self/ns/net").open() as outside:
        if libc.unshare(_NEW_NETWORK):
            raise OSError(ctypes.get_errno(), "a network namespace needs root")
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            yield
        finally:
            libc.setns(outside.fileno(), _NEW_NETWORK)
