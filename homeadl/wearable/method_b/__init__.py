"""Method B: adaptive scaling, stepwise selection and Kohonen maps (Loosli and others, 2003)."""
