from pathlib import Path

import polars as pl
import pytest


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def posts(examples):
    return pl.read_csv(examples / "posts.csv")
