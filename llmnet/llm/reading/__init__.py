"""What tasks share: cutting a book into passages, and checking a reply against its passage."""
