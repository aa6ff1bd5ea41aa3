"""Runs the checker's models on ONNX Runtime, which starts in a fraction of the time of torch.

The graphs are written here from the published weights. An export by torch would need torch, take
minutes, and keep the slow parts of the stock code.
"""
