"""One folder for each thing that an LLM is asked to do."""
