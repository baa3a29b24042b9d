"""How a phone joins: the QR code, or the command that would show one."""

import segno
import streamlit as st

from daling.laptop.visit import Visit
from daling.server.joining import Invitation

_PIXELS_A_MODULE = 8


def draw(visit: Visit) -> None:
    invitation = visit.host.invitation
    if not invitation:
        st.markdown(visit.say("join.off"))
        st.code(visit.host.lan_command, language=None, wrap_lines=True)
    elif invitation.phone_has_joined:
        with st.popover(visit.say("play.invite")):
            _code(visit, invitation)
    else:
        _code(visit, invitation)


def _code(visit: Visit, invitation: Invitation) -> None:
    def choose() -> None:
        invitation.chosen_address = st.session_state["address"]

    link = invitation.links()[0]
    with st.container(key="code"):
        st.image(segno.make(link).png_data_uri(scale=_PIXELS_A_MODULE), alt=link)
    st.markdown(visit.say("join.scan"))
    if invitation.public_url:
        return
    if invitation.scheme == "https":
        st.markdown(f":small[{visit.say('connection.certificate')}]")
    with st.expander(visit.say("laptop.cannot_connect")):
        st.selectbox(visit.say("laptop.address"), invitation.addresses(), key="address", on_change=choose)
        st.markdown(visit.say("join.advice"))
