"""The Python that runs in the reader's browser, under Pyodide. `host.py` is its door."""
