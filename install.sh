#!/bin/sh
# Installs the app into .venv, for the Makefile. The argument names an extra, such as "dev".
set -eu
python=${PYTHON:-python3}

is_new_enough() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

# An earlier try may have left an environment that is half made, or of too old a Python.
if ! [ -x .venv/bin/pip ] || ! is_new_enough .venv/bin/python; then
    if ! is_new_enough "$python"; then
        echo "daling needs Python 3.11 or later, which '$python' is not. Name one: make run PYTHON=python3.12" >&2
        exit 1
    fi
    "$python" -m venv --clear .venv
fi

# The locked versions are those of Python 3.11 on Linux, and some have no build for an Intel Mac or
# macOS 13. Other machines take the newest that they have a build of.
lock=
if [ "$(uname -s)" = Linux ] && .venv/bin/python -c 'import sys; sys.exit(sys.version_info >= (3, 12))'; then
    lock=--constraint=requirements.lock
fi
.venv/bin/pip install --quiet --prefer-binary $lock --editable ".${1:+[$1]}"
