"""Serves the page at /table: an empty frame, its scripts and styles, and its home-screen icon."""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.templating import Jinja2Templates

from daling.language import LANGUAGES, preferred, words_in
from daling.views import look, markup
from vision.internal import limits

_STATIC = {path.name: path for path in Path(__file__).with_name("static").iterdir()}
_TEMPLATES = Jinja2Templates(Path(__file__).with_name("templates"))
_ICON_SIDE = 512
_FELT = look.LIGHT.accent
# The browser asks before it reuses a copy, so an updated app never meets an old script.
_REVALIDATED = {"cache-control": "no-cache"}


def page_routes() -> list[BaseRoute]:
    def page(request: Request) -> Response:
        words = words_in(preferred(request.headers.get("accept-language", "")))
        settings = {
            # The page must be able to say that it has no connection, in whichever language is chosen.
            "messages": {language: _messages(language) for language in LANGUAGES},
            "mostPhotos": limits.MOST_PHOTOS,
            "mostBytes": limits.MOST_BYTES,
        }
        invitation = request.scope["invitation"]  # by which the guard let this visitor in
        values = {"t": words, "settings": settings, "key": invitation and invitation.key.current()}
        return _TEMPLATES.TemplateResponse(request, "page.html", values, headers=_REVALIDATED)

    return [
        Route("/table", page),
        Route("/table/manifest.json", _manifest),
        Route("/table/icon.png", _icon),
        Route("/table/look.css", _look),
        Route("/table/card.css", _card),
        Route("/table/{name}", _static),
    ]


def _messages(language: str) -> dict[str, str]:
    words = words_in(language)
    return {
        **words.catalogue["connection"],
        "title": words("app.title"),
        "too_many": words("error.too-many"),
        "too_large": words("error.too-large"),
    }


def _static(request: Request) -> Response:
    path = _STATIC.get(request.path_params["name"])
    return FileResponse(path, headers=_REVALIDATED) if path else Response(status_code=404)


def _look(_: Request) -> Response:
    return Response(look.css_variables(), media_type="text/css", headers=_REVALIDATED)


def _card(_: Request) -> Response:
    return Response(markup.CARD_CSS, media_type="text/css", headers=_REVALIDATED)


def _manifest(request: Request) -> Response:
    """With no `start_url`, the icon opens the address that it was made from, key and all."""
    words = words_in(preferred(request.headers.get("accept-language", "")))
    icon = {"src": "/table/icon.png", "sizes": f"{_ICON_SIDE}x{_ICON_SIDE}", "type": "image/png"}
    manifest = {"name": words("app.title"), "icons": [icon], "theme_color": _FELT}
    return JSONResponse(manifest, media_type="application/manifest+json")


def _icon(_: Request) -> Response:
    """The wild 2:1 on felt. iOS takes no SVG for a home-screen icon."""
    picture = Image.new("RGB", (_ICON_SIDE, _ICON_SIDE), _FELT)
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((166, 66, 346, 446), radius=30, fill="#17181b")
    pen.circle((256, 156), radius=46, fill="#f0483e")
    for x in (216, 296):
        pen.circle((x, 380), radius=32, fill="white")
    png = BytesIO()
    picture.save(png, "PNG")
    return Response(
        png.getvalue(), media_type="image/png", headers={"cache-control": "private, max-age=86400"}
    )
