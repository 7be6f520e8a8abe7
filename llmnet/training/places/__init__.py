"""Builds the gazetteer and the outline of the land, and fits the model that chooses among namesakes."""
