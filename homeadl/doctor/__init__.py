"""The checks of ``homeadl doctor``. Each says what it found, and how to mend what is wrong."""
