"""Taking photos in: the uploader and the webcam, and the wait while they are read."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from daling.laptop.visit import Visit
from daling.phone.routes import SAMPLE
from daling.play import intake
from daling.play.outcomes import AtDraft
from daling.refusal import RefusalError
from vision import PhotoError


def picker(visit: Visit, label: str, place: str, draft: str = "", replaces: str = "") -> None:
    """Photos for a new round, or for a draft, perhaps in place of one. `place` tells pickers apart."""
    key = f"{place}-{visit.memory.uploads}"

    def on_upload(widget: str) -> None:
        if files := take_uploads(visit, widget):
            read(visit, files, draft, replaces)

    upload, webcam = f"upload-{key}", f"webcam-{key}"
    st.file_uploader(label, accept_multiple_files=True, key=upload, on_change=on_upload, args=(upload,))
    # Drawn only on request, since it makes the browser ask for the camera.
    if st.toggle(visit.say("laptop.webcam"), key=f"toggle-{key}"):
        st.camera_input(
            visit.say("laptop.webcam"),
            key=webcam,
            on_change=on_upload,
            args=(webcam,),
            resolution="1080p",
            label_visibility="collapsed",
        )


def take_uploads(visit: Visit, widget: str) -> list[bytes]:
    """Empties the widget. Streamlit would otherwise hold its files in memory until the tab is closed."""
    value = st.session_state[widget]
    # Until the widget is drawn anew, it reports the files that were taken from it as deleted ones.
    files = [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, UploadedFile)]
    context = get_script_run_ctx()
    assert context is not None
    for file in files:
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    visit.memory.uploads += bool(files)
    return [file.getvalue() for file in files]


def read(visit: Visit, files: Sequence[Path | bytes], draft: str = "", replaces: str = "") -> None:
    """Starts a job that no rerun or refresh can stop or repeat."""

    def job() -> AtDraft:
        try:
            found = visit.host.recognise(files)
            with visit.host.ledger.transaction(write=True) as db:
                return intake.take_in(db, found, draft, replaces)
        except PhotoError as error:
            raise RefusalError(error.cause) from None

    visit.memory.reading = visit.host.reader.submit(job)


def read_sample(visit: Visit) -> None:
    if not visit.memory.reading:  # A double click gives one round.
        read(visit, [SAMPLE])


def finish_reading(visit: Visit) -> None:
    """Waits for the job that `read` started, if there is one."""
    memory = visit.memory
    if not (job := memory.reading):
        return
    with st.spinner(visit.say("connection.reading")):
        try:
            memory.outcome = job.result()
        except RefusalError as refusal:
            memory.refusal = refusal
        finally:
            if memory.reading is job:
                memory.reading = None
