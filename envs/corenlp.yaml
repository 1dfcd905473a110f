channels:
  - conda-forge
dependencies:
  - python=3.11
  - openjdk=21
  - pip
  - pip:
      - charset-normalizer>=3.4,<4
      - filelock>=3.16,<5
      - jgo>=3.2,<4
      - jpype1>=1.6,<2
      - lingua-language-detector>=2.1,<3
      - numpy>=2,<3
      - platformdirs>=4,<5
      - psutil>=6,<8
      - pyarrow>=21,<28
      - pydantic>=2.11,<3
      - pyyaml>=6,<7
      - tqdm>=4.66,<5
      - vadersentiment>=3.3,<4
