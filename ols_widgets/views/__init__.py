"""Scenes, their two back ends, the printouts and the exhibits."""
