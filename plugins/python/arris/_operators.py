"""`_calls` gives this class its methods, and `stubs` describes them."""


class Operators:
    __slots__ = ()
