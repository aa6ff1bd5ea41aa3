"""Fetching and running local models. Only the modules that run one import torch."""

import os

# By default, torch's threads spin while they wait for each other, which wastes most of their time
# once another process holds a core. OpenMP reads this only when torch is first imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
