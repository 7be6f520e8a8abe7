"""Fits the models of `llmnet.identity`."""
