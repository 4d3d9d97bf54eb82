"""A run: the pass that scores every post, the tables that follow from it, and the output folder that keeps them."""
