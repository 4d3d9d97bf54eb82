"""What in a post can identify a private person, and so must not be sent or shown."""

import re

# An e-mail address; a number of seven digits or more, however it is grouped; and any run of five digits.
PRIVATE = re.compile(r"(?<![\w.%+-])[\w.%+-]+@[\w-]+(?:\.[\w-]+)+|\+?\(?\d(?:[\s().\u2010-\u2015/-]{0,3}\d){6,}|\d{5,}")


def mask_private(text: str, mark: str = " ") -> str:
    """The text with `mark` for each character of a phone number, e-mail address or long number. Offsets stay.

    >>> mask_private("Call (555) 010-4477 or jo.b@example.org about flight 1203", "*")
    'Call ************** or **************** about flight 1203'
    """
    return PRIVATE.sub(lambda found: mark * len(found[0]), text)
