"""Finding a `Layout` in a `Source`, whatever its format: what is story, and how it is divided."""
