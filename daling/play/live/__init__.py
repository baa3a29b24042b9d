"""Playing hands free: a camera's frames become drafts, which a tap or a countdown records."""
