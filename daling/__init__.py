"""The command line, the pages, the ledger and the translations. Only `reasons` is public."""

from daling.explain import reasons

__all__ = ["reasons"]
