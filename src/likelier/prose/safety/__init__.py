"""The second opinion on a change. It is asked only about files that have one to write.

A reader that is quick enough for every file lists what is code, and so misses some. These modules
list what is prose, and doubt the rest.
"""
