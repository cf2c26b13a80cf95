// In: $run, the id of the analysis that the microstyles came from, or null during a replacement.
MATCH (microstyle:Vasari:Microstyle)
SET microstyle.run = $run
