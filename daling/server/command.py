"""Commands of this app's, ready to paste."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path


def serve_command(flags: Mapping[str, str]) -> str:
    """What would start the app with these flags. A switch has the value ""."""
    return daling_command(*(word for flag in flags.items() for word in flag if word))


def daling_command(*words: str | Path) -> str:
    """After `make run` or `streamlit run`, `daling` is usually not on the PATH."""
    found = shutil.which("daling")
    is_this_one = found and Path(found).resolve().is_relative_to(Path(sys.prefix).resolve())
    program = ["daling"] if is_this_one else [sys.executable, "-m", "daling"]
    return typed_command([*program, *words])


def typed_command(words: Sequence[str | Path]) -> str:
    """Quoted for this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([str(word) for word in words])
