"""`daling collect`: writes the recorded rounds whose photos were kept as a dataset."""

import sys
from argparse import Namespace

from daling.language import words_in
from daling.ledger.file import Ledger, data_folder
from daling.refusal import RefusalError
from daling.teaching import collecting

_HOW_TO_KEEP = "Turn on “{switch}” on the Inspect page, then play."


def run(options: Namespace) -> int:
    ledger, words = Ledger(options.data or data_folder()), words_in("en")
    try:
        count = collecting.add_rounds(ledger, options.out) if ledger.path.exists() else 0
    except RefusalError as refusal:
        print(f"daling: {words(f'error.{refusal.reason}', **refusal.values)}", file=sys.stderr)
        return 1
    if not count:
        advice = _HOW_TO_KEEP.format(switch=words("teach.keep"))
        print(
            f"daling: No round in {ledger.path.parent} has a photo to learn from. {advice}", file=sys.stderr
        )
        return 1
    print(f"Photos of recorded rounds in {options.out}: {count}.")
    return 0
