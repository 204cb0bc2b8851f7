"""Method A: fused mRMR, then a genetic algorithm (Wang, Huang, Zhou and Zhao)."""
