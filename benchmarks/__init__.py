"""Timings of pybridge beside its peers: `python -m benchmarks`."""
