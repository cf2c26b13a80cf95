"""The algorithms behind `vasari.analytics.neighbours`."""
