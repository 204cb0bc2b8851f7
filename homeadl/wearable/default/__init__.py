"""The default pipeline: many features, a ridge classifier, and posture judged against walking."""
