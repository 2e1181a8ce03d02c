"""What arris raises, and how it warns."""

import sys
import warnings
from collections.abc import Iterable


class Error(Exception):
    """Something failed, and changed nothing."""


class BadValue(Error, ValueError):
    """An argument, a step or a file has a wrong value or shape."""


class BadType(Error, TypeError):
    """An argument is of the wrong type."""


class BadIndex(Error, IndexError):
    """A number refers to something that is not there."""


class BadName(Error, KeyError):
    """A name refers to something that is not there."""

    __str__ = Error.__str__


class StaleHandle(Error):
    """A handle's element has been removed, or is another mesh's."""


class Busy(Error):
    """Another thread, or a call under way, is at work on the mesh."""


class Cancelled(Error):
    """The job was asked to stop."""


class ArrisWarning(UserWarning):
    """What a reader, a step or a writer has to say."""


def warn(messages: Iterable[str]) -> None:
    """Warn from the first line of the caller's own code."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, ArrisWarning, stacklevel=level)
