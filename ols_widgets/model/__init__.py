"""From a frame's named columns to X and y."""
