"""What a test's server would load for itself. Each is forked from a process that has it already."""

from importlib import import_module

from PIL import Image

from daling.language import LANGUAGES, words_in

for module in (
    "daling.server.serve",
    "vision.pipeline",
    "pydantic.v1",
    "anyio._backends._asyncio",
    "uvicorn.protocols.http.auto",
    "uvicorn.protocols.websockets.auto",
    "streamlit.web.bootstrap",
    "streamlit.web.server.starlette.starlette_server",
    "streamlit.emojis",
    "pandas",
    "pyarrow",
):
    import_module(module)
Image.init()
for language in LANGUAGES:
    words_in(language).listing(["A", "B"])
