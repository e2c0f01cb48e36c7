"""The classifier's inner loops, compiled by Cython. They fill arrays that the caller provides."""
