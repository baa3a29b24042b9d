"""Settle: from photos to a recorded round. Which round is in the address, so a refresh loses nothing."""

import streamlit as st

from daling.laptop import photos
from daling.laptop.pages.settle import address, draft, recorded, start
from daling.laptop.visit import Visit
from daling.ledger import drafts, rounds
from daling.refusal import RefusalError


def draw(visit: Visit) -> None:
    memory = visit.memory
    st.html(photos.STYLE)
    # One container, however many notices it holds, so that what follows keeps its place and its state.
    notices = st.container(key="notices")
    with notices:
        photos.finish_reading(visit)
        visit.follow_other_screens()
    if memory.outcome:
        address.move_to(memory.outcome)
        memory.outcome = None

    draft_id, round_id = st.query_params.get("draft", ""), st.query_params.get("round", "")
    with visit.host.ledger.transaction() as db:
        open_draft = drafts.find_draft(db, draft_id)
        found_round = rounds.find_round(db, round_id or draft_id)  # A round keeps its draft's id.
    with notices:
        if memory.refusal:
            visit.show_refusal(memory.refusal)
            memory.refusal = None
        elif (draft_id or round_id) and not (open_draft or found_round):
            visit.show_refusal(RefusalError("gone"))
        start.offer_undo(visit)

    if open_draft:
        draft.draw(visit, open_draft)
        return
    memory.panel = None  # Another screen may have closed the draft under it.
    if found_round:
        recorded.draw(visit, found_round)
    else:
        start.draw(visit)
