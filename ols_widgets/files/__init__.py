"""`ols.read`: from a user's file to a frame."""
