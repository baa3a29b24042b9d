"""Streamlit's settings. They override the user's own, which are meant for other apps."""

# .streamlit/config.toml has the same, for `streamlit run app.py`.
STREAMLIT_SETTINGS = {
    "browser.gatherUsageStats": False,
    "client.showErrorLinks": False,  # they lead to outside sites
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "server.allowedHosts": [],  # the guard checks the host
    "server.baseUrlPath": "",
    "server.enableAgentApi": False,
    "server.enableCORS": True,
    "server.enableXsrfProtection": True,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": 100,
    "server.showEmailPrompt": False,
    "server.sslCertFile": "",
    "server.sslKeyFile": "",
    "server.xsrfCookieSameSite": "lax",
}
