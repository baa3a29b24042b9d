"""What a player can do to rounds, players and games, apart from sending photos."""

from daling.action import Action, perform
from daling.play.actions.damage import Dismiss, EnterAgain
from daling.play.actions.games import DeleteGame, NameGame, NewGame, Reopen, SetHints, SetRules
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
    "MergePerson",
    "NameGame",
    "NewGame",
    "Record",
    "Recover",
    "RemovePlayer",
    "Rename",
    "RenamePerson",
    "Reopen",
    "Restore",
    "SamePlayers",
    "SetHints",
    "SetRules",
    "SetStatus",
    "Undo",
    "UndoMerge",
    "Void",
    "perform",
]
