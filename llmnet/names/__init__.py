"""English names, titles and pronouns."""

from llmnet.names.parsing import alias_key, slug, unique_ids

__all__ = ["alias_key", "slug", "unique_ids"]
