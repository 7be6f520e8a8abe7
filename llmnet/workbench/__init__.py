"""`llmnet open`: the report, served on this computer alone, with corrections saved and applied at once."""
