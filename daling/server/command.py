"""Commands of this app's, ready to paste."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path


def serve_command(flags: Mapping[str, str]) -> str:
    """What would start the app with these flags. A switch has the value ""."""
    return daling_command(*(word for flag in flags.items() for word in flag if word))


def daling_command(*words: str | Path) -> str:
    """After `make run`, `daling` is usually not on the PATH. uv puts it there for one run only."""
    found = None if "UV" in os.environ else shutil.which("daling")
    is_this_one = found and Path(found).resolve().is_relative_to(Path(sys.prefix).resolve())
    program = ["daling"] if is_this_one else [sys.executable, "-m", "daling"]
    return typed_command([*program, *words])


def install_command(requirement: str) -> str:
    """Into this environment. One that uv made has no pip."""
    if find_spec("pip"):
        return typed_command([sys.executable, "-m", "pip", "install", requirement])
    return typed_command(["uv", "pip", "install", "--python", sys.executable, requirement])


def typed_command(words: Sequence[str | Path]) -> str:
    """Quoted for this system's shell."""
    if sys.platform != "win32":
        return shlex.join(map(str, words))
    command = " ".join(_for_powershell(str(word)) for word in words)
    # PowerShell takes a quoted first word for text, unless it is told to run it.
    return f"& {command}" if command.startswith('"') else command


def _for_powershell(word: str) -> str:
    if re.fullmatch(r"[\w\\/:.-]+", word):
        return word
    return '"' + re.sub('([`$"“”„])', r"`\1", word) + '"'
