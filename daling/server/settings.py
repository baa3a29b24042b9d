"""Streamlit's settings. They override the user's own, which are meant for other apps."""

# Streamlit holds all twelve of a round's uploads in memory at once. The phone's page takes 100 MB each.
MOST_UPLOAD_MEGABYTES = 40

# .streamlit/config.toml has the same, for `streamlit run app.py`.
STREAMLIT_SETTINGS = {
    "browser.gatherUsageStats": False,
    "client.showErrorLinks": False,  # they lead to outside sites
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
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
    # Blue, as on the phone's page, and dark enough for the white words on a button.
    "theme.dark.primaryColor": "#2f6fc4",
    "theme.light.primaryColor": "#0b57a4",
}
