"""The live book: the chapters as web pages, whose widgets and exercises run in the browser."""
