import os

import pytest

from kg_sentiment.teacher import load_teacher


@pytest.fixture
def teacher():
    return load_teacher()


@pytest.fixture(autouse=True)
def skip_downloads(request):
    if request.node.get_closest_marker("hub") and not os.environ.get("KG_SENTIMENT_HUB"):
        pytest.skip("KG_SENTIMENT_HUB is not set")
