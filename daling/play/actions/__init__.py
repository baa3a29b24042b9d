"""All that a player can do, apart from sending photos. A view makes an action and calls `perform`.

An action carries the revision of what its screen showed, and is refused if that has changed since.
"""

from daling.play.actions.base import Action, perform
from daling.play.actions.damage import Dismiss, EnterAgain
from daling.play.actions.games import DeleteGame, NameGame, NewGame, Reopen, SetHints, SetRules
from daling.play.actions.paying import MarkPaid, NotePayment, SetPaying, UndoPayment
from daling.play.actions.players import (
    AddPlayer,
    MergePerson,
    RemovePlayer,
    Rename,
    RenamePerson,
    SamePlayers,
    SetStatus,
    UndoMerge,
)
from daling.play.actions.rounds import (
    Begin,
    Correct,
    Discard,
    DiscardAll,
    EditDraft,
    Record,
    Recover,
    Restore,
    Undo,
    Void,
)

__all__ = [
    "Action",
    "AddPlayer",
    "Begin",
    "Correct",
    "DeleteGame",
    "Discard",
    "DiscardAll",
    "Dismiss",
    "EditDraft",
    "EnterAgain",
    "MarkPaid",
    "MergePerson",
    "NameGame",
    "NewGame",
    "NotePayment",
    "Record",
    "Recover",
    "RemovePlayer",
    "Rename",
    "RenamePerson",
    "Reopen",
    "Restore",
    "SamePlayers",
    "SetHints",
    "SetPaying",
    "SetRules",
    "SetStatus",
    "Undo",
    "UndoMerge",
    "UndoPayment",
    "Void",
    "perform",
]
