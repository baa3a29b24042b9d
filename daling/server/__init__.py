"""The one server behind both screens: st.App, the guard, and joining."""
