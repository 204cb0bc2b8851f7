"""A home as a whole: what is stored, seen through its model."""
