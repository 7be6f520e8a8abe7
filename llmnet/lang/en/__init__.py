"""English names, titles, pronouns and word lists."""
