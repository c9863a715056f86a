"""What runs in the browser's worker. `assets/web/live/worker.js` is the other side."""

import json
import pickle
from collections.abc import Callable
from pathlib import Path

READER = "reader.pickle"


def start() -> Callable[[str], str]:
    """Go on from the author's screen, and return a function from a list of actions to the next screen, both as JSON."""
    reader = pickle.loads(Path(READER).read_bytes())()  # a `Reader` or a `ClassReader`

    def answer(actions: str) -> str:
        for action in json.loads(actions):
            reader.take(action)
        return json.dumps(reader.screen().as_json())

    return answer
