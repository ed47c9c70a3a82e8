"""Experiments: everything that fits many models and compares them."""
