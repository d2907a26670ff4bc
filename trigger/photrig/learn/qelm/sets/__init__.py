"""The QELM for sets: an element stage with an integrating detector, and then a QELM."""
