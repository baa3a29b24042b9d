"""Tiles and marked photos as SVG, so that the browser's own fonts draw names in any script."""

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from daling import drawing
from daling.language import signed
from scorer.tiles import FACES

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["drawing"] = drawing
_TEMPLATES.filters["signed"] = signed
_TEMPLATES.filters["address"] = lambda jpeg: f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
_FACES_BY_NAME = {f"{face.high}{face.low}": face for face in FACES}


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.svg").render(values)


def _tile(request: Request) -> Response:
    face = _FACES_BY_NAME.get(request.path_params["name"])
    if not face:
        return Response(status_code=404)
    cached = {"cache-control": "private, max-age=86400"}
    return Response(render("tile", face=face), media_type="image/svg+xml", headers=cached)


TILE_ROUTE = Route("/tiles/{name}.svg", _tile)
