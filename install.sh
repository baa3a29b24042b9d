#!/bin/sh
# Installs the app into .venv, for the Makefile. The argument names an extra, such as "dev".
set -eu

# ONNX Runtime has no build for a newer Python yet. pyproject.toml has the same range.
fits() {
    "$1" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14))' 2>/dev/null
}

make_environment() {
    for python in "$@"; do
        if fits "$python"; then
            "$python" -m venv --clear .venv
            return
        fi
    done
    echo "daling needs Python 3.11, 3.12, 3.13 or 3.14. Tried: $*." >&2
    echo "Install one of those, and name it if need be: make run PYTHON=/path/to/python3.13" >&2
    exit 1
}

# An earlier try may have left an environment that is half made, or of a Python that does not fit.
if ! [ -x .venv/bin/pip ] || ! fits .venv/bin/python; then
    if [ -n "${PYTHON:-}" ]; then
        make_environment "$PYTHON"
    else
        make_environment python3 python3.14 python3.13 python3.12 python3.11
    fi
fi

# The locked versions are those of Python 3.11 on Linux, and some have no build for an Intel Mac or
# macOS 13. Other machines take the newest that they have a build of.
lock=
if [ "$(uname -s)" = Linux ] && .venv/bin/python -c 'import sys; sys.exit(sys.version_info >= (3, 12))'; then
    lock=--constraint=requirements.lock
fi
.venv/bin/pip install --quiet --prefer-binary $lock --editable ".${1:+[$1]}"
