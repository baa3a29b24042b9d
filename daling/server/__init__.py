"""The one server behind both screens: st.App, the guard, joining and the HTTP API."""
