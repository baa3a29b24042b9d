"""Windows, macOS and old Pythons, by imitation."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from daling.server import command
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

    def python(name, version):
        return program(
            name,
            f'[ "$1" = -c ] && exec "{sys.executable}" -c "import sys; sys.version_info = {version}; $2"\n'
            f'mkdir -p .venv/bin && cp "$0" .venv/bin/python && cp "{tmp_path}/pretended-pip" .venv/bin/pip',
        )

    def run(system, version, *extra, beside=None):
        """With Pythons `beside` it, the one of this version is `python3`, and none is named."""
        program("uname", f"echo {system}")
        program("pretended-pip", 'echo "$@"')
        named = python("pretended-python", version)
        if beside is not None:
            named = ""
            python("python3", version)
            for minor in range(11, 15):
                program(f"python3.{minor}", "false")  # hides the machine's own
            for minor in beside:
                python(f"python3.{minor}", (3, minor))
        environment = os.environ | {"PYTHON": named, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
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
@pytest.mark.parametrize("version", [(3, 9), (3, 15)])
def test_a_try_with_a_python_that_does_not_fit_does_not_stick(install, tmp_path, version):
    refused = install("Darwin", version)
    assert (refused.returncode, "Python 3.11, 3.12, 3.13 or 3.14" in refused.stderr) == (1, True)
    assert not (tmp_path / ".venv").exists()

    (tmp_path / ".venv/bin").mkdir(parents=True)
    for name in ("python", "pip"):
        (tmp_path / "pretended-python").rename(tmp_path / ".venv/bin" / name)
        install("Darwin", version)
    assert install("Darwin", (3, 12)).stdout.split()[-2:] == ["--editable", "."]


@needs_a_shell
def test_a_python_that_fits_is_found_beside_one_that_is_too_new(install, tmp_path):
    assert install("Darwin", (3, 15), beside=[]).returncode == 1
    assert install("Darwin", (3, 15), beside=[12, 13]).returncode == 0
    assert "(3, 13)" in (tmp_path / ".venv/bin/python").read_text()


def test_under_uv_commands_need_neither_its_path_nor_pip(monkeypatch):
    monkeypatch.setattr(command.shutil, "which", lambda name: str(Path(sys.prefix, "bin", name)))
    monkeypatch.delenv("UV", raising=False)
    assert command.daling_command("--lan") == "daling --lan"
    monkeypatch.setenv("UV", "uv")
    monkeypatch.setitem(sys.modules, "pip", None)
    python = command.typed_command([sys.executable])
    assert command.daling_command("--lan") == f"{python} -m daling --lan"
    assert command.install_command("torch") == f"uv pip install --python {python} torch"


@pytest.mark.parametrize(
    ("words", "typed"),
    [
        (["daling", "--data", r"C:\games"], r"daling --data C:\games"),
        ([r"C:\Program Files\python.exe", ".[train]"], r'& "C:\Program Files\python.exe" ".[train]"'),
        (["daling", r"C:\Ann&Bo's\$5(a);b"], r'''daling "C:\Ann&Bo's\`$5(a);b"'''),
    ],
)
def test_on_windows_commands_are_quoted_for_powershell(monkeypatch, words, typed):
    monkeypatch.setattr(command, "sys", SimpleNamespace(platform="win32"))
    assert command.typed_command(words) == typed
