"""What was found damaged and set aside, and what can be done about each."""

import streamlit as st

from daling.laptop.markdown import plain
from daling.laptop.visit import Visit
from daling.ledger import drafts
from daling.play.actions import Dismiss, EnterAgain
from daling.score import damage

_PHOTO_WIDTH = 320  # pixels


def waiting(visit: Visit) -> None:
    with visit.host.ledger.transaction() as db:
        notices = damage.open_notices(db, visit.words)
        jpegs = {photo: drafts.load_photo(db, photo) for notice in notices for photo in notice.photos}
    for notice in notices:
        st.warning(plain(notice.text))
        for jpeg in filter(None, map(jpegs.get, notice.photos)):
            st.image(jpeg, width=_PHOTO_WIDTH, alt=visit.words("damage.its_photo"))
        with st.container(horizontal=True):
            if notice.can_enter_again:
                visit.button(visit.say("damage.enter_again"), EnterAgain(notice.id), primary=True)
            visit.button(plain(notice.dismissal), Dismiss(notice.id))


def put_away(visit: Visit) -> None:
    with visit.host.ledger.transaction() as db:
        notices = [notice for notice in damage.notices(db, visit.words) if notice.discarded]
    if notices:
        with st.expander(visit.say("damage.title")):
            for notice in notices:
                st.markdown(plain(notice.text))
                visit.button(visit.say("play.recover"), Dismiss(notice.id, dismissed=False))
