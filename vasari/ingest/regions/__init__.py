"""Image segmentation and region properties. The entry point is `describe.find_regions`."""
