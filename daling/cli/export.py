"""`daling export`: every game, on standard output."""

import sys
from argparse import Namespace

from daling.language import words_in
from daling.ledger import games
from daling.ledger.file import Ledger, data_folder
from daling.refusal import RefusalError
from daling.score import exports


def run(options: Namespace) -> int:
    ledger = Ledger(options.data or data_folder())
    if not ledger.path.exists():  # Opening it would make an empty one.
        print(f"daling export: There is no score file at {ledger.path}. Check --data.", file=sys.stderr)
        return 1
    write = exports.as_csv_among_all if options.format == "csv" else exports.as_json_lines
    try:
        with ledger.transaction() as db:
            played = games.played_games(db)
        if options.format == "csv":
            _send(exports.csv_heading_for_all())
        for heading in played:
            # A game at a time, so that a slow reader of the output never holds up a table that is playing.
            with ledger.transaction() as db:
                text = write(db, games.load_game(db, heading.id))
            _send(text)
    except RefusalError as refusal:
        print(
            f"daling export: {words_in('en')(f'error.{refusal.reason}', **refusal.values)}", file=sys.stderr
        )
        return 1
    return 0


def _send(text: str) -> None:
    """As bytes, since Windows would double the line ends of a CSV."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
