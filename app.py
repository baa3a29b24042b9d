"""The entry point for `streamlit run app.py`."""

import streamlit as st

from daling.server.app import app_arguments

app = st.App(**app_arguments())
