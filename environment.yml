# conda env create --file environment.yml && conda activate regbook
# Then `regbook build`, `regbook lab` and `pytest` work without make. pyproject.toml lists the libraries.
name: regbook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - --editable .[dev]
