"""The training job. `run.py` has its stages in order."""
