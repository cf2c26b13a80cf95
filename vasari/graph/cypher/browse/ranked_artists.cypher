// In: $ids of artists; $score. Out: each artist's name and stored rank interval, in the same order.
UNWIND $ids AS id
MATCH (artist:Vasari {id: id})
RETURN artist.name AS artist, artist['stability_' + $score][0] AS rank_low,
       artist['stability_' + $score][1] AS rank_high
