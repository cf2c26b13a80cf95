"""Search museum APIs, IIIF collections and Wikidata, and download their images."""
