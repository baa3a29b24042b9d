"""Let phones join: the host's button, and the QR code."""

import segno
import streamlit as st

from daling.laptop.markdown import plain
from daling.laptop.visit import Visit, on_edit
from daling.server.joining import Invitation

_PIXELS_A_MODULE = 8


def button(visit: Visit) -> None:
    """On every page. style.css puts it in the header."""
    memory, is_open = visit.memory, bool(visit.host.invitation)

    def show() -> None:
        memory.panel, memory.inviting = None, True
        st.session_state["https"] = False
        if not is_open:
            _open(visit, "http")

    def dismiss() -> None:
        memory.inviting, memory.door_fault = False, ""

    if visit.is_host:
        st.button(visit.say("door.is_open" if is_open else "door.open"), "door", on_click=show)
    if memory.inviting:
        st.dialog(visit.say("play.invite"), width="medium", on_dismiss=dismiss)(_dialog)(visit)


def draw(visit: Visit) -> bool:
    """For the Table page: the code, until a phone has joined. Gives whether it was drawn."""
    invitation = visit.host.invitation
    if not invitation or invitation.phone_has_joined or visit.memory.inviting:
        return False
    _code(invitation)
    st.markdown(visit.say("join.scan"))
    return True


def _open(visit: Visit, scheme: str) -> None:
    try:
        visit.host.door.open(scheme)
    except OSError as error:
        visit.memory.door_fault = str(error)


def _dialog(visit: Visit) -> None:
    door = visit.host.door
    if visit.memory.door_fault:
        st.error(visit.say("door.fault", fault=visit.memory.door_fault))
    if not door.invitations:
        return
    invitation = door.invitations[0]
    left, right = st.columns(2, gap="medium")
    with right:
        st.markdown(visit.say("join.scan"))
        if not invitation.public_url:
            invitation = _with_https_on_request(visit, invitation)
            _other_addresses(visit, invitation)
        if door.standing:
            st.caption(visit.say("door.standing"))
        elif st.button(visit.say("door.close")):
            door.close()
            visit.memory.inviting = False
            st.rerun()
    with left:
        _code(invitation)
        st.caption(plain(invitation.links()[0]))


def _with_https_on_request(visit: Visit, invitation: Invitation) -> Invitation:
    """HTTPS has its own port, so the phones that have joined stay joined."""
    if invitation.scheme == "http" and st.toggle(visit.say("door.https"), key="https", wrap=True):
        _open(visit, "https")
        invitation = visit.host.door.invitations[-1]
        if invitation.scheme == "http":
            st.error(visit.say("door.fault", fault=visit.memory.door_fault))
        visit.memory.door_fault = ""
    if invitation.scheme == "https":
        st.caption(visit.say("connection.certificate"))
    return invitation


def _other_addresses(visit: Visit, invitation: Invitation) -> None:
    def choose(address: str) -> None:
        for one in visit.host.door.invitations:
            one.chosen_address = address

    addresses = invitation.addresses()
    with st.expander(visit.say("laptop.cannot_connect")):
        on_change = on_edit("address", addresses[0], choose)
        st.selectbox(visit.say("laptop.address"), addresses, key="address", on_change=on_change)
        st.markdown(visit.say("join.advice"))


def _code(invitation: Invitation) -> None:
    link = invitation.links()[0]
    with st.container(key="code"):
        st.image(segno.make(link).png_data_uri(scale=_PIXELS_A_MODULE), alt=link)
