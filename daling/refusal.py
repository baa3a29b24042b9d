"""A request that changes nothing, for a reason that the page can give in any language."""


class RefusalError(Exception):
    """`reason` is a key under [error] in the catalogues, and `values` fill its blanks."""

    def __init__(self, reason: str, **values: object) -> None:
        super().__init__(reason)
        self.reason, self.values = reason, values
