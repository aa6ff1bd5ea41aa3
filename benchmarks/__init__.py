"""Measures the product against its targets. Run each script as `python -m benchmarks.NAME`."""
