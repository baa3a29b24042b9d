"""The `daling` command."""

import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from daling.cli.arguments import parse_arguments
from vision import ModelsError
from vision.internal import DatasetError

_INTERRUPTED, _PIPE_CLOSED = 130, 141
# Each has a module of its name.
_TEACHING = ("label", "collect", "measure", "learn")


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Redirected, Windows would write an old code page, which lacks "−" and most names.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    # Pillow warns of broken metadata, which changes no result.
    warnings.filterwarnings("ignore", module="PIL")
    # The matrices here are tiny, and BLAS threads would only compete with the networks.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # OpenCV's warnings of an absent camera would bury the one message that says what to do.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    try:
        options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
        if options.command == "serve":
            from daling.server.serve import serve

            return serve(options)
        if options.command in _TEACHING:
            status: int = import_module(f"daling.cli.{options.command}").run(options)
            return status
        if options.command == "split":
            from daling.cli import split

            return split.run(options)
        if options.command == "export":
            from daling.cli import export

            return export.run(options)
        if options.command == "watch":
            from daling.cli import watch

            return watch.run(options)
        # Searching the libraries' objects for cycles, as they load and at exit, is a sixth of a short run.
        gc.set_threshold(20_000)
        atexit.register(gc.freeze)
        from daling.cli.batch import run

        return run(options)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python would otherwise complain as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (DatasetError, ModelsError) as error:
        print(f"daling: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("daling: There is not enough memory. Close other programs, and try again.", file=sys.stderr)
        return 1
    except ImportError as error:
        advice = " Install Microsoft's Visual C++ Redistributable." if "DLL load failed" in str(error) else ""
        print(f"daling: A library cannot be loaded: {str(error).rstrip('.')}.{advice}", file=sys.stderr)
        return 1
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"daling: {place}{error.strerror or error}", file=sys.stderr)
        return 1
