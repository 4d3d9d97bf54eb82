from tests.evaluate.conftest import examples, posts

__all__ = ["examples", "posts"]
