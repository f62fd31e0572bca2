"""Artificial-language experiments: design, simulation and statistics."""
