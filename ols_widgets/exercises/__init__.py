"""Exercises, drills, and the named mistakes behind their feedback."""
