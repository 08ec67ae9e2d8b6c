"""How good translations are, and how sure we can be of it."""

from rennet.scoring.scores import Scores, score

__all__ = ["Scores", "score"]
