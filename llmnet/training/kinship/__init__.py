"""Refitting the models of kinship."""
