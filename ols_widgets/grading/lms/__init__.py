"""Rosters, and the files of each learning management system."""
