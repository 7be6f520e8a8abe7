"""What llmnet knows of languages. Each has a folder of its own."""

from llmnet.lang.keys import alias_key, slug, unique_ids

__all__ = ["alias_key", "slug", "unique_ids"]
