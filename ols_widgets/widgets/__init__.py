"""One file per widget, on a small base and one browser shell."""
