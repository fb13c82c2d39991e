"""What the reader of Pages, Keynote and Numbers is made of."""
