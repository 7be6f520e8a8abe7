"""One reader for each kind of file. Each gives a `Source`: the text, and what the markup says about it."""
