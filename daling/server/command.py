"""The command that would start this app again with phones turned on, ready to paste."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path


def lan_command(flags: Sequence[str] = ()) -> str:
    """After `make run` or `streamlit run`, `daling` is usually not on the PATH."""
    found = shutil.which("daling")
    is_this_one = found and Path(found).resolve().is_relative_to(Path(sys.prefix).resolve())
    program = ["daling"] if is_this_one else [sys.executable, "-m", "daling"]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([*program, "--lan", *flags])
