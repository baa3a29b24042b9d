"""Windows, macOS and old Pythons, by imitation."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.examples import TYPED, photo_of

INSTALL = Path(__file__).parent.parent / "install.sh"
needs_a_shell = pytest.mark.skipif(os.name != "posix", reason="runs a shell script")


def test_a_pattern_that_the_shell_left_is_expanded_in_order(daling, saved, tmp_path):
    (tmp_path / "games [1]").mkdir()
    files = [saved(TYPED, f"games [1]/{name}") for name in ("a.txt", "B.txt", "c.txt")]
    saved(TYPED, "games [1]/d.bak")
    done = daling("settle", "--each", tmp_path / "games [1]/*.txt", "--json", "*.absent")
    assert [result["source"] for result in done.results] == [*map(str, files), "*.absent"]


def test_output_redirected_under_an_old_code_page_is_utf_8(saved):
    done = subprocess.run(
        [sys.executable, "-m", "daling", "settle", saved("П'ятниця\n" + TYPED.replace("Ann", "Оля"))],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert "Оля: −25" in done.stdout.decode()
    assert "П'ятниця" in done.stderr.decode()


def test_windows_without_the_visual_c_runtime_is_told_what_to_install(saved, tmp_path):
    saved("raise ImportError('DLL load failed while importing onnxruntime_pybind11_state')", "onnxruntime.py")
    done = subprocess.run(
        [sys.executable, "-m", "daling", "read", saved(photo_of())],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Visual C++" in done.stderr, "Traceback" in done.stderr) == (1, True, False)


@pytest.fixture
def install(tmp_path):
    """Runs install.sh on a pretended system and Python. Its pip only prints its arguments."""

    def program(name, text):
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
        return str(tmp_path / name)

    def run(system, version, *extra):
        program("uname", f"echo {system}")
        pip = program("pretended-pip", 'echo "$@"')
        python = program(
            "pretended-python",
            f'[ "$1" = -c ] && exec "{sys.executable}" -c "import sys; sys.version_info = {version}; $2"\n'
            f'mkdir -p .venv/bin && cp "$0" .venv/bin/python && cp "{pip}" .venv/bin/pip',
        )
        environment = os.environ | {"PYTHON": python, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
        return subprocess.run(
            ["sh", INSTALL, *extra], cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run


@needs_a_shell
@pytest.mark.parametrize(
    ("system", "version", "locked"),
    [("Linux", (3, 11), True), ("Linux", (3, 13), False), ("Darwin", (3, 11), False)],
)
def test_the_lock_holds_only_where_it_was_made(install, system, version, locked):
    arguments = install(system, version, "dev").stdout
    assert ("requirements.lock" in arguments, arguments.split()[-1]) == (locked, ".[dev]")


@needs_a_shell
def test_a_try_with_too_old_a_python_does_not_stick(install, tmp_path):
    refused = install("Darwin", (3, 9))
    assert (refused.returncode, "Python 3.11 or later" in refused.stderr) == (1, True)
    assert not (tmp_path / ".venv").exists()

    (tmp_path / ".venv/bin").mkdir(parents=True)
    for name in ("python", "pip"):
        (tmp_path / "pretended-python").rename(tmp_path / ".venv/bin" / name)
        install("Darwin", (3, 9))
    assert install("Darwin", (3, 12)).stdout.split()[-2:] == ["--editable", "."]
