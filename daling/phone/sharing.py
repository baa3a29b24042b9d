"""Serves the picture of an evening, to both screens."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from daling.drawing.poster import poster
from daling.ledger.file import Ledger
from daling.phone.routes import plainly, words_for
from daling.refusal import RefusalError
from daling.views.evening import evening


def poster_route(ledger: Ledger) -> Route:
    def picture(request: Request) -> Response:
        words, game_id = words_for(request), request.path_params["game"]
        try:
            if game_id >> 53:
                raise RefusalError("gone")
            with ledger.transaction() as db:
                shown = evening(db, words, game_id)
        except RefusalError as refusal:
            return plainly(request, refusal)
        name = f"daling-{shown.game.started[:10]}.png"
        headers = {"content-disposition": f'attachment; filename="{name}"', "cache-control": "no-store"}
        return Response(poster(shown, words), media_type="image/png", headers=headers)

    return Route("/api/evening/{game:int}.png", picture)
