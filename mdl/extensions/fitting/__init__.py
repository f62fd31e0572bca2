"""Fitting models to people's trials."""
