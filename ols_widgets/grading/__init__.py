"""Graded assignments: release, run, mark and export."""
