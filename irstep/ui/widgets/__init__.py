"""What all panes are built from: a cursor over rows that fold, and drawing in the theme's styles."""
