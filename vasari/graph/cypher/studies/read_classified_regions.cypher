// In: $ids of works. Out: for each, its regions by rank, as flat lists in the order of REGION_DTYPE,
// but with the shape class in place of the outline's vertices.
UNWIND $ids AS id
MATCH (work:Vasari {id: id})
RETURN id, COLLECT {
  MATCH (work)-[:HAS_REGION]->(region:Vasari)
  RETURN [region.area, region.centre_x, region.centre_y, region.aspect_ratio, region.major_axis,
          region.minor_axis, region.perimeter, region.eccentricity, region.solidity]
         + region.orientation + region.lab + [region.swatch, region.shape_class]
  ORDER BY region.rank
}
