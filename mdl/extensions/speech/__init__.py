"""Our segmenter of real speech: `training.py` finds the words, and `segmenter.py` uses them."""
