"""The Streamlit page, and the routes that carry its photos and taps."""
