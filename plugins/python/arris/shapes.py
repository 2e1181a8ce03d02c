"""A function for each registered shape, which returns a new `Mesh`."""
