"""The parts of peers.py. Those in workers/ run in the peers' own environments."""
