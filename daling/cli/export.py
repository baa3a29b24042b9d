"""`daling export`: every game, on standard output."""

import sys
from argparse import Namespace
from contextlib import closing

from daling.language import words_in
from daling.ledger import games
from daling.ledger.file import Ledger, data_folder
from daling.refusal import RefusalError
from daling.score import damage
from daling.score.exports import Subject, export


def run(options: Namespace) -> int:
    ledger, words = Ledger(options.data or data_folder()), words_in("en")
    if not ledger.path.exists():  # Opening it would make an empty one.
        return _complain([f"There is no score file at {ledger.path}. Check --data."])
    try:
        # From a copy, so that a slow reader of the output never holds up a table that is playing.
        copy = ledger.readable_copy()
    except RefusalError as refusal:
        return _complain([words(f"error.{refusal.reason}", **refusal.values)])
    with closing(copy.db) as db:
        played = (games.load_game(db, game) for game in sorted(games.listed_games(db)))
        for text in export(
            db, played, Subject.PAYMENTS if options.payments else Subject.ROUNDS, options.format
        ):
            _send(text)
        faults = [
            notice.text if notice.game is None else f"game {notice.game}: {notice.text}"
            for notice in damage.open_notices(db, words)
        ]
    if not copy.is_whole:
        lost = f" Rows may be missing from: {', '.join(copy.bad_tables)}." if copy.bad_tables else ""
        faults.insert(
            0, f"The score file {ledger.path} is damaged. All that could be read is exported.{lost}"
        )
    return _complain(faults)


def _complain(faults: list[str]) -> int:
    for fault in faults:
        print(f"daling export: {fault}", file=sys.stderr)
    return 1 if faults else 0


def _send(text: str) -> None:
    """As bytes, since Windows would double the line ends of a CSV."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
