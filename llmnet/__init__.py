"""Character networks and characters in places from novels."""

__version__ = "0.1.0"
