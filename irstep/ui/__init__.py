"""The Textual app. Widgets draw and move; every answer comes from a job in the session."""
