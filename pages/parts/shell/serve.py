"""Streamlit's own command, with two changes.

It ends when the `mapind` command that started it does, however that ends, and it never looks up the machine's address.
"""

import os
import threading

from streamlit import net_util
from streamlit.web.cli import main


def _end_with_parent(pipe: int) -> None:
    os.read(pipe, 1)  # the parent never writes to this pipe, and the system closes it when the parent is gone
    os._exit(0)


def _no_address() -> None:
    return None


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, args=(os.dup(0),), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # so that no library or worker waits on the same pipe
    # When a page of another site connects, Streamlit asks an outside host for this machine's address to see whether
    # the site is its own. No option turns that off. The dashboard's own pages have the same origin and never need it.
    net_util.get_external_ip = net_util.get_internal_ip = _no_address  # type: ignore[assignment]
    main()
