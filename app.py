"""The entry point for `streamlit run app.py`."""

import streamlit as st

from daling.server.serve import app_arguments

app = st.App(**app_arguments())
