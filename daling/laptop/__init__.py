"""The Streamlit pages, for a laptop or a TV."""
