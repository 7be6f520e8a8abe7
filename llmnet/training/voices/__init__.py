"""Fits the models of `llmnet.voices` to the model-labelled novels."""
