"""Who narrates, who speaks to whom, and whom each pronoun means."""
