"""Why a dataset cannot be used."""


class DatasetError(ValueError):
    """The message names the file, and the line where there is one."""
