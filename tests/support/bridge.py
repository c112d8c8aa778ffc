"""One long-lived MATLAB or Octave process, called from Python.

| Python                              | to MATLAB        | and back                              |
|-------------------------------------|------------------|---------------------------------------|
| str, Path                           | char             | str                                   |
| bool; int, float                    | logical; double  | bool; float (int from integer classes)|
| ndarray (1-D becomes a row)         | double matrix    | ndarray of MATLAB's size, at least 2-D|
| bytes; uint8, float32, bool arrays  | their own class  | ndarray                               |
| None                                | []               | ndarray of shape (0, 0)               |
| list, tuple                         | 1xN cell         | list, flat in column order            |
| dict                                | struct           | dict                                  |

A containers.Map and an object's public properties come back as a dict, and a struct array as a
list of dicts. MATLAB cannot tell one element from an array of one, so that comes back bare.
"""

from pathlib import Path

from support import wire
from support.interpreters import start_interpreter
from support.paths import CHECKOUT

START_TIMEOUT = 120


class MatlabError(Exception):
    """An error raised in MATLAB, with its `identifier` and `message`."""

    def __init__(self, identifier, message, stack=""):
        super().__init__(f"[{identifier}] {message}{stack}")
        self.identifier = identifier
        self.message = message


class Matlab:
    """MATLAB with the product on its path.

    A request that outlasts `timeout` seconds raises TimeoutError. After that, or after a crash,
    the next request starts a new process with an empty workspace.
    """

    def __init__(self, exchange_folder, timeout=60):
        self.timeout = timeout
        self._request_file = Path(exchange_folder, "request")
        self._reply_file = Path(exchange_folder, "reply")
        self._interpreter = None

    def call(self, name, *args, nargout=1):
        """Call a function. Return its output, a tuple of several, or None if `nargout` is 0."""
        outputs = self._ask(action="call", name=name, args=args, output_count=nargout)
        return outputs[0] if nargout == 1 else tuple(outputs) or None

    def run(self, code, /, **variables):
        """Set `variables` in the workspace, run statements there and return what they print."""
        return self._ask(action="run", code=code, variables=variables)

    def get(self, expression):
        """Return the value of an expression in the workspace."""
        return self._ask(action="get", expression=expression)

    def close(self):
        """End the process, if there is one."""
        interpreter, self._interpreter = self._interpreter, None
        if interpreter is not None:
            interpreter.stop()

    def _ask(self, **request):
        # Some file systems wait for the disk when a file is overwritten, but not when it is new.
        self._request_file.unlink(missing_ok=True)
        self._reply_file.unlink(missing_ok=True)
        self._request_file.write_bytes(wire.encode(request))
        try:
            if self._interpreter is None:
                self._interpreter = start_interpreter()
                folders = _literals(CHECKOUT / "matlab", Path(__file__).parent)
                self._interpreter.execute(f"addpath({folders})", START_TIMEOUT)
            files = _literals(self._request_file, self._reply_file)
            self._interpreter.execute(f"bridge.serve({files})", self.timeout)
        except BaseException:
            # A late answer would be taken for the answer to the next request.
            self.close()
            raise
        reply = wire.decode(self._reply_file.read_bytes())
        if "error" in reply:
            raise MatlabError(**reply["error"])
        return reply["value"]


def _literals(*paths):
    return ", ".join("'" + str(path).replace("'", "''") + "'" for path in paths)
