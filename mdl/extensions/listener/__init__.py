"""The listener: our account of how adults do in experiments."""
