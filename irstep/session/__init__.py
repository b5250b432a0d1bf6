"""The processes behind the app: they scan and answer, so that the app's own process only draws."""
