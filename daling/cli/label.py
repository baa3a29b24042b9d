"""`daling label`: writes photos, and what the models read in them, as a dataset."""

import sys
from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from daling.cli.inputs import Picture, Unusable, read_input
from daling.server.command import daling_command
from vision import PhotoError
from vision.internal import (
    Added,
    DatasetWriter,
    Photo,
    Proposal,
    copy_to_learn_from,
    load_networks,
    memory_errors_named,
    propose_labels,
)

_REVIEW = "review.txt"


def run(options: Namespace) -> int:
    networks, writer = load_networks(options.models), DatasetWriter(options.out)
    labelled, tiles, doubtful, refused = 0, 0, 0, 0
    for name in tqdm(options.inputs, unit="photo", leave=False, disable=None):
        [item] = read_input(name, photo_only=True)
        try:
            if isinstance(item, Unusable):
                raise PhotoError("unreadable", item.message)
            assert isinstance(item, Picture)
            with memory_errors_named():
                jpeg = copy_to_learn_from(Photo(item.data))
                photo = Photo(jpeg)
                proposal = propose_labels(photo, networks)
        except PhotoError as error:
            tqdm.write(f"{name}: {error}", sys.stderr)
            refused += 1
            continue
        place = writer.place_for("photo" if name == "-" else Path(name).stem, jpeg)
        added = writer.put(place, jpeg, proposal.labels)
        if added.kept:
            tqdm.write(f"{added.labels} has been edited, and is left as it is.")
            continue
        notes = _notes(proposal, photo.size)
        _keep_for_review(options.out, added, notes)
        for note in notes:
            tqdm.write(f"{added.labels}{note}")
        labelled, tiles, doubtful = labelled + 1, tiles + len(proposal.labels), doubtful + len(notes)
    if labelled:
        print(f"Photos labelled in {options.out}: {labelled}. Tiles: {tiles}. To review: {doubtful}.")
        print(
            "The models can also miss a tile, or be sure and wrong. Check every photo, on the Inspect page:"
        )
        print(f"  {daling_command('--dataset', options.out)}")
    return int(refused > 0)


def _notes(proposal: Proposal, size: tuple[int, int]) -> list[str]:
    """What to check, each as the rest of a line that begins with the label file."""
    notes = [] if proposal.labels else [": no tiles were found"]
    for label, name in zip(proposal.labels, proposal.names, strict=True):
        if name.doubt:
            x, y = label.corners.mean(axis=0) * size
            notes.append(
                f":{label.line}: [{label.face}] at {x:.0f}, {y:.0f} is doubtful ({name.doubt}, "
                f"{name.confidence:.0%}); next likeliest [{name.ranking[1]}]"
            )
    return notes + [f": a tile with no label may lie at {x:.0f}, {y:.0f}" for x, y in proposal.unlabelled]


def _keep_for_review(folder: Path, added: Added, notes: list[str]) -> None:
    """Notes on other photos stay."""
    path, name = folder / _REVIEW, added.labels.relative_to(folder).as_posix()
    earlier = path.read_text("utf-8", "replace").splitlines() if path.exists() else []
    lines = [line for line in earlier if not line.startswith(f"{name}:")] + [name + note for note in notes]
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8", "replace")
