"""The compression ensemble: transform an image in many ways and measure each compressed size.

`definitions` lists the features, `transforms` maps each transform name to its implementation, and
`features` computes the values. Images in this package are planar, of shape (channels, rows, cols);
see `pixel_formats`.

References
----------
Karjus, Canet Solà, Ohm, Ahnert and Schich (2023). doi:10.1140/epjds/s13688-023-00397-3
"""
