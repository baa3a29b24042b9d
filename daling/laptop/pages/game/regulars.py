"""People across games: renaming one, merging a duplicate, and undoing that."""

import streamlit as st

from daling.laptop.visit import Visit
from daling.play.actions import MergePerson, RenamePerson, UndoMerge
from daling.score.names import LONGEST_NAME
from daling.views import people


def draw(visit: Visit) -> None:
    with visit.host.ledger.transaction() as db:
        everyone = people.everyone(db)
    for merge in everyone.merges:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(visit.say("regulars.merged", name=merge.duplicate, other=merge.kept), width="stretch")
            visit.button(visit.say("draft.undo"), UndoMerge(merge.id))
    if not everyone.people:
        st.markdown(visit.say("regulars.none"))
    elif name := st.selectbox(visit.say("regulars.title"), everyone.people, None, placeholder=""):
        _person(visit, name)


def _person(visit: Visit, name: str) -> None:
    name_key, into_key = f"person-{name}", f"into-{name}"

    def rename() -> None:
        visit.attempt(RenamePerson(name, st.session_state[name_key]))

    with visit.host.ledger.transaction() as db:
        person = people.person(db, name, st.session_state.get(into_key))
    with st.form("rename-person", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(visit.say("regulars.rename"), name, LONGEST_NAME, name_key)
        st.form_submit_button(visit.say("app.save"), on_click=rename)
    if person.others:
        st.selectbox(visit.say("regulars.merge"), person.others, None, key=into_key, placeholder="")
    if person.into:
        st.warning(visit.say("regulars.confirm", name=name, other=person.into))
        if person.payments:
            st.markdown(visit.say("regulars.payments_between", count=person.payments))
        visit.button(visit.say("regulars.really"), MergePerson(name, person.into))
