"""The daemon: one loop that takes turns, and the parts that act in each."""
