"""A student's tab without the browser: it sends the widget states that real clicks send, over Streamlit's websocket."""

import json
import time
from secrets import token_hex

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

from mapind_core.formats import saved

PATIENCE = 60  # seconds of silence from the server


class Student:
    def __init__(self, url, workspace, page=""):
        """Open a page, as a tab does that has `workspace` in its storage."""
        self.url, self.page, self.sender, self.actions = url, page, token_hex(4), 0
        self.states, self.cached, self.widgets, self.fragments = {}, {}, {}, {}
        self.page_hash = ""  # by which the server names the page
        self.homes = {}  # the fragment that each widget is in
        address = f"{url.replace('http', 'ws')}/_stcore/stream"
        self.socket = connect(address, subprotocols=["streamlit"], max_size=None, proxy=None, compression=None)
        self.run()
        kept = {"network": saved.network_text(workspace.network), "rest": saved.rest_text(workspace)}
        kept["version"] = saved.VERSION
        kept |= {"secret": self.sender, "unsaved": False, "sameTab": False}
        self.tell("keeper-question", {"kind": "kept", "kept": kept})

    def tell(self, key, action):
        """Send an action of the component with this key."""
        self.actions += 1
        state = {"actions": [action | {"sender": self.sender, "number": self.actions}]}
        self.states[key] = WidgetState(id=self.widgets[key].id, json_value=json.dumps(state))
        self.run(fragment=self.homes[key])

    def send(self, action):
        """Send an action of the Explain screen, and return the screen that answers it."""
        self.tell("explain", action)
        screen = json.loads(self.widgets["explain"].json)
        assert screen["done"][self.sender] == self.actions, "the action was not taken"
        return screen

    def open(self, key):
        """Open a box that floats over the page."""
        self.states[key] = WidgetState(id=self.widgets[key].id, bool_value=True)
        self.run()

    def press(self, key):
        self.run(WidgetState(id=self.widgets[key].id, trigger_value=True))

    def click(self, node, state):
        """Click a state on the graph. Gives the seconds until the screen is whole and its searches have ended."""
        started = time.monotonic()
        screen = self.send({"kind": "state", "node": node, "state": state, "part": "graph"})
        while screen["working"]:
            screen = self.send({"kind": "work", "jobs": screen["working"]})
        seconds = time.monotonic() - started
        assert "mi-heatmap" in screen["markup"], "no heatmap came"
        self.send({"kind": "frame"})  # The server does this work too, though nobody waits for it.
        return seconds

    def wait(self):
        """Run the progress bars' fragments, as the browser's timers do."""
        time.sleep(min(self.fragments.values(), default=0.25))
        for fragment in list(self.fragments):
            if fragment in self.fragments:
                self.run(fragment=fragment)

    def run(self, *triggers, fragment=""):
        """Ask for a run of the page, and read it to its end."""
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.context_info.url = self.page, self.url
        state.page_script_hash = self.page_hash
        state.fragment_id, state.is_auto_rerun = fragment, fragment in self.fragments
        state.widget_states.widgets.extend([*self.states.values(), *triggers])
        state.cached_message_hashes.extend(self.cached)
        self.socket.send(request.SerializeToString())
        seen = {}
        while True:
            message = ForwardMsg.FromString(self.socket.recv(PATIENCE))
            message = self.cached.get(message.ref_hash, message)
            if message.metadata.cacheable:
                seen[message.hash] = message
            match message.WhichOneof("type"):
                case "new_session" if not message.metadata.run.fragment_ids:
                    self.widgets, self.fragments, fragment = {}, {}, ""
                case "navigation":
                    self.page_hash = message.navigation.page_script_hash
                case "auto_rerun":
                    self.fragments[message.auto_rerun.fragment_id] = message.auto_rerun.interval
                case "delta" if message.delta.HasField("new_element"):
                    self._note(message.delta.new_element, message.delta.fragment_id)
                case "delta" if message.delta.add_block.HasField("popover"):
                    self._note(message.delta.add_block, message.delta.fragment_id)
                case "script_finished" if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    self.cached = self.cached | seen if fragment else seen
                    return

    def _note(self, element, fragment):
        kind = element.WhichOneof("type")
        assert kind != "exception", element.exception
        widget = getattr(element, kind)
        if identity := getattr(widget, "id", ""):
            key = identity.split("-", 2)[-1]  # an identity is $$ID-digest-key
            self.widgets[getattr(widget, "label", "") if key == "None" else key] = widget
            self.homes[key] = fragment
