"""Why a models folder cannot be used."""


class ModelsError(ValueError):
    """A models folder is wrong or damaged. The message names the file, and says what to do."""
