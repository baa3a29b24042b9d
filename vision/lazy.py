"""Names that load on first use, so that telling a typed round from a photo costs no vision library."""

from collections.abc import Callable
from importlib import import_module


def lazy_names(package: str, names_by_module: dict[str, list[str]]) -> Callable[[str], object]:
    """A module's `__getattr__`, which fetches each name from the module that defines it."""

    def fetch(name: str) -> object:
        for module, names in names_by_module.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return fetch
