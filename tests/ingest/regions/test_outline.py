import numpy as np

from vasari.ingest.regions.outline import resample_polygon


def test_resample_polygon_removes_least_significant_vertices():
    polygon = np.array([(0, 0), (5, 0.1), (10, 0), (7, 5), (10, 10), (5, 10.2), (0, 10)])
    assert resample_polygon(polygon, 5).tolist() == [[0, 0], [10, 0], [7, 5], [10, 10], [0, 10]]


def test_resample_polygon_spaces_new_vertices_from_top_left():
    rectangle = np.array([(6.0, 2), (0, 2), (0, 0), (6, 0)])
    expected = [[0, 0], [2, 0], [4, 0], [6, 0], [6, 2], [4, 2], [2, 2], [0, 2]]
    assert resample_polygon(rectangle, 8).tolist() == expected
