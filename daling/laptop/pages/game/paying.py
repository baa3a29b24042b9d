"""How the table pays, who pays whom, and what has been paid."""

from dataclasses import replace

import streamlit as st

from daling.laptop.markdown import plain
from daling.laptop.visit import Visit
from daling.ledger.games import Paying
from daling.refusal import RefusalError
from daling.score.debts import number_of
from daling.score.paying import LARGEST_PAYMENT, MarkPaid, NotePayment, SetPaying, UndoPayment
from daling.score.transfers import Transfer
from daling.views.score import Account


def draw(visit: Visit, account: Account) -> None:
    game = account.game
    with st.container(border=True, key="card-paying"):
        if not game.paying:
            st.subheader(visit.say("paying.ask"), anchor=False)
            _ways(visit, account)
            return
        if game.paying is Paying.TABLE:
            st.markdown(visit.say("paying.moved"))
        else:
            _debts(visit, account)
        with st.container(horizontal=True):
            if game.paying is Paying.SCORE:
                _another_payment(visit, account)
            with st.popover(visit.say("paying.change"), type="tertiary", key=f"ways-{game.paying.value}"):
                st.markdown(visit.say("paying.whole_game"))
                _ways(visit, account)


def _ways(visit: Visit, account: Account) -> None:
    game = account.game
    with st.container(horizontal=True):
        for way in Paying:
            action = SetPaying(game.id, game.revision, way)
            visit.button(visit.say(f"paying.{way.value}"), action, primary=way is game.paying)


def _debts(visit: Visit, account: Account) -> None:
    game, names = account.game, account.names

    def sentence(key: str, transfer: Transfer) -> str:
        return plain(transfer.in_words(key, names, visit.words))

    st.subheader(visit.say("score.settle_up"), anchor=False)
    st.caption(visit.say("paying.none_moved" if account.debts.due else "score.level"))
    for transfer in account.debts.due:
        payer, payee, owed = number_of(transfer.payer), number_of(transfer.payee), transfer.chips
        whole = MarkPaid(game.id, game.revision, payer, payee, owed, owed)
        with st.container(horizontal=True, vertical_alignment="center", key=f"due-{payer}-{payee}"):
            st.markdown(sentence("score.pays", transfer), width="stretch")
            if owed > 1:
                _part(visit, whole)
            visit.button(visit.say("paying.mark"), whole)
    for payment, transfer in account.debts.paid.items():
        with st.container(horizontal=True, vertical_alignment="center", key=f"paid-{payment}"):
            st.markdown(f":gray[✓ {sentence('paying.paid', transfer)}]", width="stretch")
            visit.button(visit.say("draft.undo"), UndoPayment(game.id, game.revision, payment))


def _part(visit: Visit, whole: MarkPaid) -> None:
    key = f"part-{whole.game}-{whole.payer}-{whole.payee}-{whole.owed}"

    def save() -> None:
        visit.attempt(replace(whole, chips=st.session_state[key] or 0))

    with st.popover(visit.say("paying.in_part"), type="tertiary"), st.form(f"form-{key}", border=False):
        st.number_input(visit.say("standings.chips"), 1, whole.owed, None, key=key)
        st.form_submit_button(visit.say("app.save"), on_click=save)


def _another_payment(visit: Visit, account: Account) -> None:
    game, after = account.game, account.debts.latest_payment
    names = {number_of(party): account.names[party] for party in account.parties}
    keys = {field: f"{field}-{game.id}-{after}" for field in ("payer", "payee", "chips")}

    def save() -> None:
        payer, payee, chips = (st.session_state[key] for key in keys.values())
        if payer is None or payee is None:
            visit.memory.refusal = RefusalError("pays-self")
        else:
            visit.attempt(NotePayment(game.id, game.revision, payer, payee, chips or 0, after))

    popover = st.popover(visit.say("paying.another"), type="tertiary", key=f"another-{after}")
    with popover, st.form(f"payment-{after}", border=False):
        for role in ("payer", "payee"):
            label = visit.say(f"paying.{role}")
            st.selectbox(label, names, None, names.__getitem__, keys[role], placeholder="")
        st.number_input(visit.say("standings.chips"), 1, LARGEST_PAYMENT, None, key=keys["chips"])
        st.form_submit_button(visit.say("app.save"), on_click=save)
