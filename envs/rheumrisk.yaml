# conda env create --file envs/rheumrisk.yaml && conda activate rheumrisk
name: rheumrisk
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - cxx-compiler
  - pip
  # PyStan is not on conda-forge for this Python, so pip installs the checkout with all it needs.
  - pip:
      - ..
