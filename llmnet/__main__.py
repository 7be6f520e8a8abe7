"""`python -m llmnet`."""

from llmnet.cli import main

if __name__ == "__main__":
    main()
