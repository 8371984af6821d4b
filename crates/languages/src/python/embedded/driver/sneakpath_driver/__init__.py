"""Serves a Python class over the adapter protocol. Embedded in Sneakpath; needs Python 3.9."""
