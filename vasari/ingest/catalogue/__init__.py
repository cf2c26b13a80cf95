"""Read a catalogue and an image directory into one `Entry` per work."""
