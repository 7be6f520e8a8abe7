"""Extraction by LLM: one cached call path, and the prompts and readers of each method."""
