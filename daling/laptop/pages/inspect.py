"""Inspect: what the detector and each classifier saw in a photo. Its labels can be corrected and saved."""

import time
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
import streamlit as st
from PIL import Image

from daling.laptop import charts, photos, pictures, teaching
from daling.laptop.markdown import plain, tiles
from daling.laptop.visit import Visit
from daling.phone.routes import SAMPLE
from daling.refusal import RefusalError
from daling.sheet import Snapshot
from daling.teaching.labelling import Worksheet
from scorer.tiles import FACES
from vision import PhotoError, Reading
from vision.internal import (
    Array,
    Find,
    Inspection,
    Networks,
    Photo,
    copy_to_learn_from,
    inspect_photo,
    memory_errors_named,
    proposal_from,
)

_SHOWN_SIDE = 1400  # pixels
_CARD_WIDTH = 170
_FACE_NAMES = {str(face) for face in FACES}


@dataclass(frozen=True)
class Inspected:
    name: str
    inspection: Inspection
    photo: Snapshot  # at its full size, which the outlines are measured in
    jpeg: bytes
    seconds: dict[str, float]
    worksheet: Worksheet


def draw(visit: Visit) -> None:
    def start(file: Path | bytes, name: str) -> None:
        # The job is kept, so a rerun finds its result and reads nothing again.
        st.session_state["inspecting"] = visit.host.turns.submit(_inspect, file, name, visit.host.networks)

    def on_upload(widget: str) -> None:
        name = getattr(st.session_state[widget], "name", "")
        for file in photos.take_uploads(visit, widget):
            start(file, name)

    def open_from_dataset(file: Path) -> None:
        start(file, file.name)
        st.session_state["correcting"] = True

    widget = f"inspect-{visit.memory.uploads}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title(visit.say("page.inspect"), anchor=False, width="content")
        st.file_uploader(visit.say("inspect.photo"), key=widget, on_change=on_upload, args=(widget,))
        st.button(visit.say("play.sample"), on_click=start, args=(SAMPLE, SAMPLE.name), size="large")
    above, on_show = st.container(), None
    if "inspecting" in st.session_state:
        with teaching.faults_shown(visit):
            on_show = _photo(visit)
    with above:
        teaching.unsaved_work(visit, on_show)
    if visit.is_host:  # It names folders, and writes to them.
        teaching.dataset_section(visit, open_from_dataset)


def _photo(visit: Visit) -> Worksheet:
    job = st.session_state["inspecting"]
    with st.spinner(visit.say("connection.reading")):
        inspected: Inspected = job.result()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(plain(inspected.name), anchor=False)
        is_correcting = visit.is_host and st.toggle(visit.say("teach.correct"), key="correcting")
    if is_correcting:
        teaching.label_editor(
            visit, inspected.worksheet, lambda: st.session_state.update(inspecting=job, correcting=True)
        )
        return inspected.worksheet

    _doubts(visit, inspected.inspection.examination.reading)
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.header(visit.say("inspect.detector"), anchor=False)
        # Most rejected finds are second sights of a tile, and would bury its number.
        with_rejected = st.toggle(visit.say("inspect.show_rejected"))
        finds = [find for find in inspected.inspection.finds if with_rejected or find.fate != "rejected"]
        _outlines(visit, inspected, finds)
    with right:
        _times(visit, inspected.seconds)
        _groups(visit, inspected.inspection)
    _finds(visit, finds)
    return inspected.worksheet


def _inspect(file: Path | bytes, name: str, networks: Networks) -> Inspected:
    try:
        with memory_errors_named():
            started = time.perf_counter()
            photo = Photo(file)
            opening = time.perf_counter() - started
            inspection = inspect_photo(photo, networks)
            proposal = proposal_from(inspection.examination.findings[0])
            worksheet = Worksheet(Path(name).stem, copy_to_learn_from(photo), proposal)
    except PhotoError as error:
        raise RefusalError(error.cause) from None
    shown, jpeg = Image.fromarray(photo.pixels()), BytesIO()
    shown.thumbnail((_SHOWN_SIDE, _SHOWN_SIDE))
    shown.save(jpeg, "JPEG")
    return Inspected(
        name,
        inspection,
        Snapshot("", *photo.size),
        jpeg.getvalue(),
        {"open": opening} | inspection.seconds,
        worksheet,
    )


def _outlines(visit: Visit, inspected: Inspected, finds: list[Find]) -> None:
    inspection = inspected.inspection
    picture = pictures.render(
        "finds", inspection=inspection, finds=finds, photo=inspected.photo, jpeg=inspected.jpeg
    )
    st.image(picture, width="stretch", alt=visit.words("inspect.detector"))
    fates = [find.fate for find in inspection.finds]
    counts = {fate: fates.count(fate) for fate in ("tile", "foreign", "rejected")}
    st.markdown(visit.say("inspect.counts", backs=len(inspection.backs), **counts))
    st.markdown(f":small[{visit.say('inspect.key')}]")


def _times(visit: Visit, seconds: dict[str, float]) -> None:
    st.header(visit.say("inspect.time", total=round(1000 * sum(seconds.values()))), anchor=False)
    times = {visit.words(f"stage.{name}"): round(1000 * spent) for name, spent in seconds.items()}
    charts.bars(times, visit.words("inspect.milliseconds"))


def _doubts(visit: Visit, reading: Reading) -> None:
    # One photo need not hold a whole round.
    doubts = [doubt for doubt in reading.doubts if doubt.code != "hand-count"]
    with st.container(gap="xsmall"):
        for doubt in doubts:
            where = visit.say("inspect.tile_numbers", numbers=_numbers(doubt.tiles)) if doubt.tiles else ""
            st.warning(f"{visit.say(f'doubt.{doubt.code}')} {where}")
        if not doubts:
            st.success(visit.say("inspect.no_doubts"))


def _finds(visit: Visit, finds: list[Find]) -> None:
    if not finds:
        return
    st.header(visit.say("inspect.classifiers"), anchor=False)
    with st.container(horizontal=True, gap="xsmall", key="finds"):
        for number, find in enumerate(finds, 1):
            lines = [f"**{number}** · {visit.say(f'inspect.{find.fate}', score=f'{find.score:.2f}')}"]
            lines += [f"{_class_name(visit, name)} · {chance:.1%}" for name, chance in find.likeliest]
            lines.append(f"{visit.say('pips.red', count=find.red_pips)} · {find.red_probability:.0%}")
            with st.container(border=True, width=_CARD_WIDTH, gap="xsmall"):
                # Lengthwise, however the networks take it, so that the cards stay low.
                crop = np.rot90(find.crop) if find.crop.shape[0] > find.crop.shape[1] else find.crop
                st.image(
                    crop, width="stretch", output_format="PNG", alt=visit.words("inspect.crop", number=number)
                )
                st.markdown("  \n".join(f":small[{line}]" for line in lines))


def _class_name(visit: Visit, name: str) -> str:
    return plain(name) if name in _FACE_NAMES else visit.say(f"class.{name}")


def _groups(visit: Visit, inspection: Inspection) -> None:
    reading = inspection.examination.reading
    groups = [(visit.say("app.table"), reading.table), (visit.say("draft.loose"), reading.loose)]
    for number, hand in enumerate(reading.hands, 1):
        groups += [(visit.say("app.hand", number=number), group) for group in hand]
    rows = [
        {
            visit.say("inspect.holder"): holder,
            visit.say(
                "inspect.tiles"
            ): f"{tiles(reading.tiles[one].tile for one in group)} {_numbers(group)}",
            visit.say("inspect.inside"): _widths(_widest_inside(inspection.gaps, group)),
            visit.say("inspect.outside"): _widths(_nearest_outside(inspection.gaps, group)),
        }
        for holder, group in groups
        if group and inspection.gaps.size
    ]
    if rows:
        st.header(visit.say("inspect.groups"), anchor=False)
        st.markdown(visit.say("inspect.gaps"))
        st.table(
            rows, border="horizontal", hide_index=True, width="content", alt=visit.words("inspect.groups")
        )


def _widest_inside(gaps: Array, group: tuple[int, ...]) -> float:
    """How far the loneliest tile of the group is from the rest of it."""
    to_the_rest = [
        min((gaps[one, other] for other in group if other != one), default=np.inf) for one in group
    ]
    return float(max(to_the_rest))


def _nearest_outside(gaps: Array, group: tuple[int, ...]) -> float:
    return float(np.delete(gaps[list(group)], group, axis=1).min(initial=np.inf))


def _widths(gap: float) -> str:
    return f"{gap:.2f}" if np.isfinite(gap) else "–"


def _numbers(indexes: tuple[int, ...]) -> str:
    return ", ".join(str(index + 1) for index in indexes)
