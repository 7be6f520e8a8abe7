"""Which names are one person's, and who bears each use of a name."""
