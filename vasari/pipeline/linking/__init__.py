"""Steps that link works and artists to the records of museums and authorities.

The graph stores every record that may match a work or an artist. Links, added facts and documented
relations are recomputed from those records and the user's decisions whenever either changes.
Linking is therefore idempotent, and unlinking a source gives the result of the other sources alone.
"""
