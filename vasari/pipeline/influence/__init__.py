"""The steps that compute and explain influence links."""
