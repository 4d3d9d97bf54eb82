import os

import pytest

from benchmarks.servers import find_program


def require_present(is_there, what):
    """Skip a test whose program or model is missing, but fail it in CI, which installs them all."""
    if not is_there:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not installed")


def require(program):
    require_present(find_program(program), program)
