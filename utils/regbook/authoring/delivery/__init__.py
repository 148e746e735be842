"""How notebooks reach a learner: as a hand-out, in a work folder, or from a published branch."""
