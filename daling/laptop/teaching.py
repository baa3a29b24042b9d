"""The parts of the Inspect page that build a dataset: the label editor, and the photos kept from play."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from daling.laptop.visit import Unsaved, Visit
from daling.ledger import large_photos
from daling.refusal import RefusalError
from daling.server.command import daling_command, serve_command
from daling.teaching import collecting
from daling.teaching.labelling import BadLabelError, Worksheet, photos_in
from scorer.tiles import FACES
from vision.internal import DatasetError

_EDITOR = {
    part: (Path(__file__).with_name("editor") / f"editor.{part}").read_text("utf-8")
    for part in ("html", "css", "js")
}


def label_editor(visit: Visit, worksheet: Worksheet, reopen: Callable[[], None]) -> None:
    """The browser holds the changes until Save, since a rerun for each drag would be slow."""
    unsaved = visit.memory.unsaved

    def on_change() -> None:
        unsaved[worksheet.id] = Unsaved(worksheet.name, reopen)

    editor = st.components.v2.component(
        "label_editor", html=_EDITOR["html"], css=_EDITOR["css"], js=_EDITOR["js"]
    )
    data = {
        "id": worksheet.id,
        "photo": f"data:image/jpeg;base64,{b64encode(worksheet.jpeg).decode()}",
        "tiles": worksheet.tiles(visit.host.dataset),
        "copies": {str(face): face.copies for face in FACES},
        "words": visit.words.catalogue["labels"],
    }
    st.markdown(visit.say("teach.how"))
    result = editor(
        key=f"labels-{worksheet.id}", data=data, on_saved_change=lambda: None, on_changed_change=on_change
    )
    if result.saved is not None:
        worksheet.save(visit.host.dataset, result.saved)
        unsaved.pop(worksheet.id, None)
        st.toast(visit.say("teach.saved", tiles=len(result.saved)))


def unsaved_work(visit: Visit, on_show: Worksheet | None) -> None:
    """The way back to each photo that was left with changes."""
    unsaved = visit.memory.unsaved

    def discard(worksheet: str) -> None:
        unsaved.pop(worksheet, None)

    for worksheet, left in list(unsaved.items()):
        if not (on_show and on_show.id == worksheet):
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{visit.say('teach.unsaved', name=left.name)}**")
                st.button(visit.say("teach.go_back"), f"reopen-{worksheet}", on_click=left.reopen)
                st.button(
                    visit.say("draft.discard"), f"drop-{worksheet}", on_click=discard, args=(worksheet,)
                )


def dataset_section(visit: Visit, open_photo: Callable[[Path], None]) -> None:
    st.header(visit.say("teach.title"), anchor=False)
    st.markdown(visit.say("teach.why"))
    left, right = st.columns(2, gap="large")
    # The rounds come first, so that the list of photos includes any that they add.
    with right, faults_shown(visit):
        _rounds(visit)
    with left, faults_shown(visit):
        _photos(visit, open_photo)


@contextmanager
def faults_shown(visit: Visit) -> Iterator[None]:
    """So that one part's fault leaves the rest of the page at work."""
    try:
        yield
    except RefusalError as refusal:
        visit.show_refusal(refusal)
    except BadLabelError:
        st.error(visit.say("teach.bad_label"))
    except (DatasetError, OSError) as error:
        st.error(visit.say("teach.fault", fault=error))


def _photos(visit: Visit, open_photo: Callable[[Path], None]) -> None:
    def on_choice() -> None:
        if chosen := st.session_state["dataset-photo"]:
            open_photo(Path(chosen))
        st.session_state["dataset-photo"] = None

    dataset = visit.host.dataset.resolve()
    photos = photos_in(dataset)
    st.markdown(visit.say("teach.dataset", folder=dataset, photos=len(photos)))
    if not photos:
        return
    names = {str(photo): photo.name + " ✓" * is_checked for photo, is_checked in photos.items()}
    st.selectbox(
        visit.say("teach.open"),
        names,
        index=None,
        format_func=names.__getitem__,
        placeholder="",
        key="dataset-photo",
        on_change=on_choice,
    )
    st.markdown(visit.say("teach.then"))
    weights = dataset.with_name("my-weights")
    learn = daling_command("learn", dataset, "--out", weights)
    play = serve_command({**visit.host.flags, "--models": str(weights)})
    st.code(f"{learn}\n{play}", language=None, wrap_lines=True)


def _rounds(visit: Visit) -> None:
    ledger = visit.host.ledger
    # The key changes with the setting, so that another screen's change shows here too.
    was_on = collecting.is_on(ledger)
    if st.toggle(visit.say("teach.keep"), was_on, key=f"keep-{was_on}") != was_on:
        collecting.switch(ledger, not was_on)
        st.rerun()
    st.markdown(f":small[{visit.say('teach.keeping')}]")
    with ledger.transaction() as db:
        if not large_photos.any_kept(db):
            return
    with st.container(horizontal=True):
        add = st.button(visit.say("teach.add_rounds"))
        with st.popover(visit.say("teach.delete")):
            delete = st.button(visit.say("teach.really"))
    if add:
        st.success(visit.say("teach.added", photos=collecting.add_rounds(ledger, visit.host.dataset)))
    if delete:
        with ledger.transaction(write=True) as db:
            large_photos.delete_all(db)
        st.rerun()
