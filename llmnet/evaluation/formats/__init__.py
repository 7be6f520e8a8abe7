"""Other tools' files: BookNLP's output, CoNLL coreference and edge lists."""
