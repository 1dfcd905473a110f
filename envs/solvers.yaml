channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - charset-normalizer>=3.4,<4
      - gurobipy>=12,<15
      - numpy>=2,<3
      - platformdirs>=4,<5
      - pyarrow>=21,<28
      - pydantic>=2.11,<3
      - pyyaml>=6,<7
      - scipy>=1.15,<2
      - tqdm>=4.66,<5
