"""Fetching and running local models. Only the modules that run one import torch."""
