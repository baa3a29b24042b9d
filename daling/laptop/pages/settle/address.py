"""What Settle shows, as kept in the page's address."""

import streamlit as st

from daling.outcomes import AtDraft, AtRound, Discarded, Outcome


def move_to(outcome: Outcome) -> None:
    match outcome:
        case AtDraft():
            show(draft=outcome.draft)
        case AtRound():
            show(round=outcome.round)
        case Discarded():
            show(round=outcome.round, discarded=",".join(outcome.drafts))


def show(**subjects: str | None) -> None:
    """With no subject, shows the start."""
    wanted = {"lang": st.query_params.get("lang"), **subjects}
    given = {name: value for name, value in wanted.items() if value}
    if given != st.query_params.to_dict():
        st.query_params.from_dict(given)


def just_discarded() -> list[str]:
    return st.query_params.get("discarded", "").split(",")
