"""Fitting the models of scenes."""
