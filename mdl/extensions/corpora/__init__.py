"""Transcribed speech: reading, segmenting and scoring it."""
