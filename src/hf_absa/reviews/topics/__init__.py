"""Merges aspects into named topics."""
