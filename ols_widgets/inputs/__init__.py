"""Bundled data, users' files, and named columns turned into X and y."""
