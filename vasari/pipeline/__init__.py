"""The steps that commands and studies share."""
