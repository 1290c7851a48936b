"""The progress view of one team, a section to a file."""
