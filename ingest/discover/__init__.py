"""Which files are pages, what their headers say, and which documents they form."""
