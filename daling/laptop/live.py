"""What the pages add while a camera watches: the state of the table, the countdown, and speech."""

import streamlit as st

from daling.laptop.markdown import plain
from daling.laptop.visit import Visit
from daling.ledger import games
from daling.views import live as telling
from daling.views.live import Result

_TICK_SECONDS = 1
# It runs at every rerun, so it remembers what it has said. What was there when the page opened is old news.
_SPEAKER = """
export default async function ({ data }) {
  const isNews = window.dalingSpoken !== undefined && data.id !== null && window.dalingSpoken !== data.id;
  window.dalingSpoken = data.id ?? window.dalingSpoken ?? null;
  const { speak, hush } = await import(`${location.origin}/table/speech.js`);
  if (data.muted) hush();
  else if (isNews) speak(data.lines, data.language);
}
"""


def announce(visit: Visit, result: Result | None) -> None:
    """Call it at the top of the page, camera or none, so that the first result is news."""
    table = visit.host.live
    muted = False
    if visit.memory.refusal:
        visit.show_refusal(visit.memory.refusal)
        visit.memory.refusal = None
    if table.camera:
        with st.container(horizontal=True, vertical_alignment="center"):
            _status(visit)
            muted = st.toggle(visit.say("live.mute"), key="mute")
    if result and result.changed:
        st.warning(visit.say("live.changed"))
    if table.camera and result and result.others_open:
        st.caption(visit.say("draft.others_open", count=result.others_open))
    news = telling.speech_of(result, table, visit.words) if result else telling.Speech(id=None, lines=[])
    speech = {**news, "language": visit.words.language, "muted": muted}
    st.components.v2.component("speaker", js=_SPEAKER)(data=speech, key="speaker")


@st.fragment(run_every=_TICK_SECONDS)
def _status(visit: Visit) -> None:
    table = visit.host.live
    if not table.camera:
        st.rerun()
    with visit.host.ledger.transaction() as db:
        status = telling.status_of(table.view, games.load_game(db), visit.words)
    text = visit.words("live.seating_elsewhere") if status.seating else status.text
    sight = table.view.sight
    target = (
        "" if sight and sight.settled else telling.game_of(table.view, visit.words)
    )  # A result has its own.
    st.subheader(plain(f"{target} · {text}" if target else text), anchor=False)


def recording(visit: Visit, result: Result) -> None:
    """Under a card that has each taker's name beside their tiles."""
    if result.record:
        label, key = plain(result.record_label), f"record-{result.id}"
        st.button(label, key, type="primary", on_click=visit.act, args=(result.record,), width="stretch")


@st.fragment(run_every=_TICK_SECONDS)
def countdown(visit: Visit) -> None:
    """On every page while a camera watches. style.css keeps it at the foot of the window."""
    table = visit.host.live
    if running := telling.countdown_of(table, visit.words):
        with st.container(horizontal=True, vertical_alignment="center", key="countdown"):
            st.markdown(f"**{plain(running['text'])}**")
            st.button(plain(running["stop"]), "stop-countdown", type="primary", on_click=table.announcer.stop)
