"""Default thresholds for a career curve, which the `careers` study and the explorer share."""

DEFAULT_MIN_CAREER_WORKS = 15
"""The number of scored works that an artist needs."""

DEFAULT_MIN_CAREER_YEARS = 5
"""The number of distinct years that those works need."""
