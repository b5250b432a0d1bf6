"""make bench: times irstep beside its baselines."""
