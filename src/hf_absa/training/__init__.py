"""Training and scoring of both models and of the compact parser."""
