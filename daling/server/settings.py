"""Streamlit's settings. They override the user's own, which are meant for other apps."""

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
    # In MB. Streamlit holds a round's twelve uploads in memory at once; the phone's page takes 100 MB each.
    "server.maxUploadSize": 40,
    "server.showEmailPrompt": False,
    "server.sslCertFile": "",
    "server.sslKeyFile": "",
    "server.xsrfCookieSameSite": "lax",
    # Blue, as on the phone's page, and dark enough for the white words on a button.
    "theme.dark.primaryColor": "#2f6fc4",
    "theme.light.primaryColor": "#0b57a4",
}
