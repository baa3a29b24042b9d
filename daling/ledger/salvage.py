"""Copies every row that SQLite can still read out of a file that may have bad pages."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from sqlite3 import Connection, DatabaseError, Row

# Rows are tried one by one to get past a bad page. This many failures in a row are the table's end.
_MOST_FAILURES = 5000
_LOWEST_ROWID = -(1 << 63)


@dataclass
class Losses:
    tables: list[str] = field(default_factory=list)  # of which some part could not be read
    last_rounds: dict[int, int] = field(default_factory=dict)  # by game, as an index still has them


def is_whole(db: Connection) -> bool:
    """Unlike a quick check, this holds each index against its table. Totals are read from an index."""
    try:
        return bool(db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
    except DatabaseError as error:
        if type(error) is not DatabaseError:  # Its subclasses are for such things as a lock.
            raise
        return False


def copy_rows(source: Connection, copy: Connection, leaving_out: Collection[str]) -> Losses:
    """Both connections are inside a transaction, and `copy` is empty."""
    for pragma in ("application_id", "user_version"):
        copy.execute(f"PRAGMA {pragma} = {source.execute(f'PRAGMA {pragma}').fetchone()[0]}")
    schema = source.execute("SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL").fetchall()
    for _, name, sql in sorted(schema, key=lambda entry: entry["type"] != "table"):
        if not name.startswith("sqlite_"):
            copy.execute(sql)

    losses = Losses()
    # The tables without rowids were totals of format 1 and 2, which the upgrade drops.
    tables = [name for kind, name, sql in schema if kind == "table" and "WITHOUT ROWID" not in sql]
    for table in tables:
        if table not in (*leaving_out, "sqlite_sequence"):
            for row in _rows(source, table, losses):
                columns, blanks = ", ".join(["rowid", *row.keys()[1:]]), ", ".join("?" * len(row))
                copy.execute(f"INSERT OR IGNORE INTO {table} ({columns}) VALUES ({blanks})", row)
    if "sqlite_sequence" in tables:  # so that no id is given out twice
        for _, name, last in _rows(source, "sqlite_sequence", losses):
            copy.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", [last, name])
    if "rounds" in losses.tables:
        with suppress(DatabaseError):
            query = "SELECT game, count(*) FROM rounds INDEXED BY sqlite_autoindex_rounds_2 GROUP BY game"
            losses.last_rounds = dict(source.execute(query).fetchall())
    return losses


def _rows(source: Connection, table: str, losses: Losses) -> Iterator[Row]:
    # The subquery leaves nothing to step to after the row, which might be on a bad page.
    query = f"SELECT rowid, * FROM {table} WHERE rowid = (SELECT min(rowid) FROM {table} WHERE rowid >= ?)"
    first, failures = _LOWEST_ROWID, 0
    while failures < _MOST_FAILURES:
        try:
            row = source.execute(query, [first]).fetchone()
        except DatabaseError:
            first, failures = max(first, 0) + 1, failures + 1
            if table not in losses.tables:
                losses.tables.append(table)
            continue
        if not row:
            return
        yield row
        first, failures = max(first, row[0]) + 1, 0
