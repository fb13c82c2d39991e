"""Which of a document's text must not reach the index? These rules go by content, whatever the name."""
