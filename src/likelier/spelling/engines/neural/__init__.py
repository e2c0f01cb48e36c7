"""A masked language model as the prior. Only network.py and hub.py import the neural extra."""
