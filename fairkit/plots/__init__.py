"""Figures. A function draws on `ax`, or on a new figure if that is None, and returns the axes."""
