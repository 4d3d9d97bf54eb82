import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets, which the project may not redistribute."""
    if not os.environ.get("KG_SENTIMENT_DATA"):
        pytest.skip("KG_SENTIMENT_DATA is not set")
    return Path(os.environ["KG_SENTIMENT_DATA"]).resolve()


@pytest.fixture(scope="session", autouse=True)
def scratch_cache(tmp_path_factory):
    """No test writes to the checkout's cache, or the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KG_SENTIMENT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
