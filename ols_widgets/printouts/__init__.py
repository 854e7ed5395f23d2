"""A fit as the book or SAS prints it, where each number comes from, and the book's exhibits."""
