import os

import pytest

# Tests run in a process for each core, and BLAS's own threads would only compete with those. It reads this when NumPy
# is first imported.
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_make_parametrize_id(val, argname):
    """Bytes stay out of a test's name. Every process must find the same names, and a gzip or zip holds the time."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def _no_step_is_abandoned(monkeypatch):
    """What a short time limit gives must not depend on the machine's load. Its own tests have a clock of their own."""
    monkeypatch.setattr("mapind_core.base.work.LEAST_SECONDS", 600)


@pytest.fixture(scope="session")
def runtime():
    """Python for the browser, from the user's cache. It is downloaded if it is not there."""
    from mapind_core.base.errors import MapindError
    from mapind_core.base.work import finish
    from mapind_core.live.runtime import fetching

    try:
        return finish(fetching())
    except MapindError as error:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(str(error))
