"""Taking photos in: the uploader and the webcam, and the wait while they are read."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from daling.laptop.visit import Visit
from daling.outcomes import AtDraft
from daling.play import intake
from daling.refusal import RefusalError
from daling.views.samples import SAMPLES
from vision import PhotoError

# A picker whose `place` begins with "main" is the page's main button. The toggle stands beside it.
STYLE = """<style>
[class*="st-key-upload-main"] [data-testid="stFileUploaderDropzone"] button {
  background: var(--accent); color: var(--on-accent); border-color: transparent; font-weight: 700;
}
[class*="st-key-picker-main-next"] [data-testid="stFileUploaderDropzone"] { padding: 0.3rem; }
</style>"""


def picker(
    visit: Visit, label: str, place: str, draft: str = "", replaces: str = "", casual: bool = False
) -> None:
    """Photos for a new round, or for a draft, perhaps in place of one. `place` tells pickers apart."""
    key = f"{place}-{visit.memory.uploads}"

    def on_upload(widget: str) -> None:
        if files := take_uploads(visit, widget):
            read(visit, files, draft, replaces, "webcam" if widget == webcam else "files", casual)

    upload, webcam = f"upload-{key}", f"webcam-{key}"
    with st.container(horizontal=True, vertical_alignment="bottom", key=f"picker-{key}"):
        st.file_uploader(label, accept_multiple_files=True, key=upload, on_change=on_upload, args=(upload,))
        wants_webcam = st.toggle(visit.say("laptop.webcam"), key=f"toggle-{key}")
    if wants_webcam:  # Drawn only on request, since it makes the browser ask for the camera.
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


def read(
    visit: Visit,
    files: Sequence[Path | bytes],
    draft: str = "",
    replaces: str = "",
    source: str = "",
    casual: bool = False,
) -> None:
    """Starts a job that no rerun or refresh can stop or repeat."""
    # The seating is remembered for each device, and the ledger has no need of its address.
    camera = f"{source} {zlib.crc32(str(st.context.ip_address).encode())}"

    def job() -> AtDraft:
        try:
            found = visit.host.recognise(files)
            with visit.host.ledger.transaction(write=True) as db:
                return intake.take_in(db, found, draft, replaces, camera, casual)
        except PhotoError as error:
            raise RefusalError(error.cause) from None

    visit.memory.reading = visit.host.reader.submit(job)


def samples(visit: Visit) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for name in SAMPLES:
            st.button(visit.say(f"sample.{name}"), f"sample-{name}", on_click=read_sample, args=(visit, name))


def read_sample(visit: Visit, name: str = "absolute") -> None:
    if not visit.memory.reading:  # A double click gives one round.
        read(visit, [SAMPLES[name]], casual=True)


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
