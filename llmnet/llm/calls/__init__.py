"""The one call path: providers, the cache, batch files, limits and faults. It knows nothing of books."""
