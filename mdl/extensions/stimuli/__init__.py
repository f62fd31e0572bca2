"""The streams and trials of a real study."""
