"""What is ours, and not Robinet & Lemaire's. Nothing that the paper needs imports it."""
