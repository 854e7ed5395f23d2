"""Sphinx settings for the static book. The chapters' saved outputs are used as they are."""

project = html_title = "Least squares in matrix form"
author = "The ols_widgets authors"
copyright = "2027, MIT licence"
extensions = ["myst_nb"]
html_theme = "sphinx_book_theme"
root_doc = "index"
exclude_patterns = ["instructor", ".ipynb_checkpoints"]
myst_enable_extensions = ["dollarmath"]
nb_execution_mode = "off"
nb_render_markdown_format = "myst"
