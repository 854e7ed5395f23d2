"""Scenes, and the two back ends that draw them."""
