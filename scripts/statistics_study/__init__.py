"""The code of scripts/statistics."""
