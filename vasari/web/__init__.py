"""The explorer's web server: an HTTP API over a workspace, and its browser client."""
