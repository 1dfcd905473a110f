channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - charset-normalizer>=3.4,<4
      - jinja2>=3.1,<4
      - numpy>=2,<3
      - platformdirs>=4,<5
      - pooch>=1.9,<2
      - pyarrow>=21,<28
      - pydantic>=2.11,<3
      - python-calamine>=0.5,<1
      - pyyaml>=6,<7
      - scipy>=1.15,<2
      - tqdm>=4.66,<5
