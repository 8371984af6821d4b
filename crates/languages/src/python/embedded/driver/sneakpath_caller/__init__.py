"""Calls Python code that has no model. `calls/mod.rs` describes the protocol."""

import os
import sys

# A woven copy is on `PYTHONPATH`, where its `queue.py` would shadow the one that the clock needs.
sys.path.insert(0, os.path.dirname(os.__file__))
