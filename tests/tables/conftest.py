import pytest


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes under a name, with the line ends as given."""

    def save(content, name="posts.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
