"""Training the `fast` model on a processor, with kernels that Numba compiles. It needs no autograd.

`model/` and `training/loss.py` stay the reference, and every gradient here is tested against them.
"""
