def pytest_ignore_collect(collection_path):
    """Look for doctests only where there are some, since other modules may need an extra to import."""
    if collection_path.suffix == ".py" and not collection_path.name.startswith("test_"):
        return b">>> " not in collection_path.read_bytes() or None
    return None
