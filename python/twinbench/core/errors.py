"""The one error that bad input raises."""

from __future__ import annotations


class InputError(ValueError):
    """A file, value or option that cannot be scored; the message says where, and what to do.

    Attributes:
        identifier: ``twinbench:<area>:<cause>``, the identifier that MATLAB gives the same fault.
    """

    def __init__(self, cause: str, message: str) -> None:
        # Both go to the base class so that the error survives pickling between processes.
        super().__init__(cause, message)
        self.identifier = f"twinbench:{cause}"
        self._message = message

    def reword(self, message: str) -> None:
        """Replace the message, and keep the error's type and traceback.

        :meta private:
        """
        self.args, self._message = (self.args[0], message), message

    def __str__(self) -> str:
        return self._message
