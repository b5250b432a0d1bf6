"""What surrounds the panes: their layout, the bars, the menu and the theme."""
