"""The ledger's format. `MIGRATIONS[n]` takes a file from version n to n + 1; released ones never change."""

from collections.abc import Callable
from sqlite3 import Connection

from daling.ledger import format_1

APPLICATION_ID = 0x44614C69  # "DaLi"
# For RENAME COLUMN. RETURNING and DROP COLUMN need 3.35, which Debian 11 lacks, so nothing here uses them.
OLDEST_SQLITE = (3, 25, 0)

# A step is a statement, or a function that rewrites rows and leaves any damaged one as it is.
MIGRATIONS: list[list[str | Callable[[Connection], None]]] = [
    [
        f"PRAGMA application_id = {APPLICATION_ID}",
        """CREATE TABLE games (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            started TEXT NOT NULL,
            opened INTEGER NOT NULL,  -- the game with the highest is the current one
            rules TEXT NOT NULL,
            revision INTEGER NOT NULL DEFAULT 0  -- of its rules and players
        )""",
        """CREATE TABLE players (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
            number INTEGER NOT NULL,
            name TEXT NOT NULL,  -- empty until one is given
            status TEXT NOT NULL CHECK (status IN ('playing', 'out', 'left')),
            UNIQUE (game, number)
        )""",
        """CREATE TABLE rounds (
            id TEXT PRIMARY KEY,  -- that of the draft it came from, so no draft counts twice
            game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
            number INTEGER NOT NULL,
            recorded TEXT NOT NULL,
            revision INTEGER NOT NULL DEFAULT 0,
            voided INTEGER NOT NULL DEFAULT 0,
            clockwise INTEGER NOT NULL,
            fingerprint TEXT NOT NULL,
            rules TEXT NOT NULL,
            net TEXT NOT NULL,  -- [[player, chips], ...]
            difference TEXT,  -- the same, for what the last correction, voiding or restoring changed
            sheet TEXT NOT NULL,
            UNIQUE (game, number)
        )""",
        "CREATE INDEX rounds_by_deal ON rounds (game, fingerprint, number)",
        "CREATE INDEX rounds_by_seating ON rounds (game, clockwise, voided, number)",
        """CREATE TABLE balances (  -- each player's running total after each round since they joined
            game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
            number INTEGER NOT NULL,
            player INTEGER NOT NULL,
            chips INTEGER NOT NULL,
            PRIMARY KEY (game, number, player)
        ) WITHOUT ROWID""",
        """CREATE TABLE drafts (
            id TEXT PRIMARY KEY,
            game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
            begun TEXT NOT NULL,
            revision INTEGER NOT NULL DEFAULT 0,
            corrects TEXT,  -- a round, and its revision when the correction began
            corrects_revision INTEGER,
            sheet TEXT NOT NULL
        )""",
        """CREATE TABLE photos (
            id TEXT PRIMARY KEY,
            game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
            draft TEXT NOT NULL,
            jpeg BLOB NOT NULL
        )""",
        "CREATE INDEX photos_by_draft ON photos (draft)",
        """CREATE TABLE requests (  -- recent ones, so that a repeat is answered without acting again
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            destination TEXT NOT NULL
        )""",
    ],
    [
        # All that a round has counted for, oldest first: [{"event": ..., "chips": [[player, chips], ...]}]
        "ALTER TABLE rounds RENAME COLUMN difference TO states",
        # When a draft was discarded, in Unix time. It can be recovered for a while.
        "ALTER TABLE drafts ADD COLUMN discarded INTEGER",
        """CREATE TABLE draft_steps (  -- a draft as it stood before each change, for Undo
            number INTEGER PRIMARY KEY,
            draft TEXT NOT NULL REFERENCES drafts ON DELETE CASCADE,
            game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
            sheet TEXT NOT NULL
        )""",
        "CREATE INDEX draft_steps_by_draft ON draft_steps (draft)",
        "CREATE TABLE changes (count INTEGER NOT NULL)",  # one row, which tells a screen when to redraw
        "INSERT INTO changes SELECT coalesce(max(number), 0) FROM requests",
        "ALTER TABLE games ADD COLUMN name TEXT NOT NULL DEFAULT ''",
        # Whether chips move on the table or only the score is kept. NULL until someone has said.
        "ALTER TABLE games ADD COLUMN paying TEXT CHECK (paying IN ('table', 'score'))",
        "ALTER TABLE games ADD COLUMN hints INTEGER NOT NULL DEFAULT 1",
        "CREATE INDEX players_by_name ON players (name)",  # players of one name are one person
        """CREATE TABLE payments (  -- transfers that were marked as paid
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
            paid TEXT NOT NULL,
            payer INTEGER NOT NULL,
            payee INTEGER NOT NULL,  -- a player, or 0 for the house, and likewise the payer
            chips INTEGER NOT NULL CHECK (chips > 0)
        )""",
        "CREATE INDEX payments_by_game ON payments (game)",
        """CREATE TABLE results (  -- each hand of each round that counts, for the standings
            game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
            player INTEGER NOT NULL,
            number INTEGER NOT NULL,
            chips INTEGER NOT NULL,
            stakes INTEGER NOT NULL,  -- how many of the three it took
            absolute INTEGER NOT NULL,
            guessed INTEGER NOT NULL,  -- nobody has confirmed that the hand was this player's
            PRIMARY KEY (game, player, number)
        ) WITHOUT ROWID""",
        """CREATE TABLE large_photos (  -- kept only on request, for teaching the models
            id TEXT PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
            jpeg BLOB NOT NULL,
            finds INTEGER NOT NULL,  -- how many tiles and doubted places were read in it
            covered TEXT NOT NULL  -- the corners of tiles that were partly hidden, as JSON
        )""",
        format_1.rewrite_rows,
    ],
    [
        # Totals are added up from the rounds, so there is nothing for them to disagree with.
        "DROP TABLE balances",
        "DROP TABLE results",
        # For each hand: [stakes taken, an absolute win, a guessed owner]. The standings then read no tiles.
        "ALTER TABLE rounds ADD COLUMN takings TEXT",
        "CREATE INDEX rounds_for_totals ON rounds (game, number, voided, revision, net, takings)",
        # A checksum of the other columns. NULL has the row read in full and sealed: see checking.py.
        "ALTER TABLE rounds ADD COLUMN seal INTEGER",
        # Rounds were only ever appended, so such a number is damage.
        "UPDATE rounds SET seal = -1 WHERE number NOT BETWEEN 1 AND rowid",
        """CREATE TABLE set_aside (  -- what was found damaged or missing
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            game INTEGER REFERENCES games ON DELETE CASCADE,  -- NULL if it cannot be told
            part TEXT NOT NULL,
            number INTEGER,  -- of a round or a player
            kept TEXT NOT NULL,  -- the row as it was found, as JSON
            discarded INTEGER NOT NULL DEFAULT 0
        )""",
        "ALTER TABLE drafts ADD COLUMN reenters INTEGER REFERENCES set_aside ON DELETE CASCADE",
        # The players whom a draft brought into its game: [[player, name], ...]
        "ALTER TABLE drafts ADD COLUMN newcomers TEXT NOT NULL DEFAULT '[]'",
        # The house rules that a draft is played under, and newer ones that a person turned down for it.
        # NULL `rules` are filled in from the game's, once those have been checked.
        "ALTER TABLE drafts ADD COLUMN rules TEXT",
        "ALTER TABLE drafts ADD COLUMN declined_rules TEXT",
        "ALTER TABLE draft_steps ADD COLUMN rules TEXT",
        "ALTER TABLE draft_steps ADD COLUMN declined_rules TEXT",
        """CREATE TABLE merges (  -- two people who were made one
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            duplicate TEXT NOT NULL,  -- the name that went
            kept TEXT NOT NULL,
            moved TEXT NOT NULL  -- all that it takes to undo, as JSON
        )""",
    ],
]
