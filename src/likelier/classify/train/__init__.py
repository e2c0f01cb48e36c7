"""Training from scratch: sampling, column kinds, smoothing, parents and calibration."""
