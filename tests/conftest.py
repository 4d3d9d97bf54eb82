import os
from pathlib import Path

import pytest
from hypothesis import settings

from kg_sentiment.teacher.minilm import MiniLm

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

READINGS = {}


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


@pytest.fixture(scope="module", autouse=True)
def remembered_passages(request):
    """Many tests adapt to the same example posts, which the real model then reads once. Its own tests read anew."""
    read = MiniLm.read_passage

    def read_once(model, passage):
        if (model, passage) not in READINGS:
            READINGS[model, passage] = read(model, passage)
        return READINGS[model, passage]

    with pytest.MonkeyPatch.context() as patch:
        if request.path.parent.name != "teacher":
            patch.setattr(MiniLm, "read_passage", read_once)
        yield
