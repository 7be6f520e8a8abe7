"""The prompt templates, installed as `llmnet.prompts`."""
