"""Progress bars, shown only on a terminal and only when the package logs at INFO level."""

import logging
from typing import Any

from tqdm import tqdm


def progress(*args: Any, **options: Any) -> tqdm:
    """Return a `tqdm` bar on standard error. It appears after a second, so quick jobs show none."""
    is_wanted = logging.getLogger("kg_sentiment").isEnabledFor(logging.INFO)
    return tqdm(*args, disable=None if is_wanted else True, delay=1, leave=False, **options)
