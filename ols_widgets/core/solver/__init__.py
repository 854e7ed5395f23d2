"""Solving the normal equations to the last digit. docs/numerical-method.md has the reasoning."""
