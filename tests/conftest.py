import pytest
from hypothesis import settings

from storymind.config import load_config

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def config():
    return load_config()
