name: ols-widgets
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - nbval>=0.11
  - numpy>=2.0
  - pandas>=2.2.3
  - pytest>=8
  - scipy>=1.13
  - threadpoolctl>=3.5
  - pip
  # The package itself, which brings the file readers with it.
  - pip:
      - .
