"""Streamlit's settings. They override the user's own, which are meant for other apps."""

from daling.views.look import DARK, FONT, LIGHT, PLAYER_COLOURS, Palette

# Streamlit holds all twelve of a round's uploads in memory at once. The phone's page takes 100 MB each.
MOST_UPLOAD_MEGABYTES = 40


def _theme(name: str, palette: Palette) -> dict[str, str]:
    colours = {
        "primary": palette.accent,
        "background": palette.page,
        "secondaryBackground": palette.card,
        "text": palette.ink,
        "link": palette.accent,
        "border": palette.rule,
        "grayText": palette.quiet,
        "redText": palette.red,
        "orangeText": palette.gain,
        "yellowText": palette.ask,  # and this pair is st.warning's
        "yellowBackground": palette.ask_fill,
        "blueText": palette.ink,  # st.info
        "blueBackground": palette.card,
        "greenText": palette.ink,  # st.success
        "greenBackground": palette.card,
    }
    return {f"theme.{name}.{role}Color": colour for role, colour in colours.items()}


# .streamlit/config.toml has the same, for `streamlit run app.py`.
STREAMLIT_SETTINGS = {
    "browser.gatherUsageStats": False,
    "client.showErrorLinks": False,  # they lead to outside sites
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "runner.fastReruns": False,  # two runs would overlap, and one could wipe the other's click
    "runner.postScriptGC": False,  # the pages look for news twice a second
    "server.allowedHosts": [],  # the guard checks the host
    "server.baseUrlPath": "",
    "server.enableAgentApi": False,
    "server.enableCORS": True,
    "server.enableXsrfProtection": True,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": MOST_UPLOAD_MEGABYTES,
    "server.showEmailPrompt": False,
    "server.sslCertFile": "",
    "server.sslKeyFile": "",
    "server.xsrfCookieSameSite": "lax",
    "theme.font": FONT,
    "theme.baseRadius": "0.75rem",
    "theme.headingFontSizes": ["2rem", "1.5rem", "1.2rem"],
    "theme.showWidgetBorder": True,
    "theme.chartCategoricalColors": list(PLAYER_COLOURS),
    **_theme("light", LIGHT),
    **_theme("dark", DARK),
}
