from types import SimpleNamespace

from pages.parts.widgets import actions


def test_an_action_is_not_taken_again_after_many_other_components_have_sent(monkeypatch):
    """A component's state holds its last actions for as long as it is on screen, which the sidebar always is."""
    session, taken = {}, []

    def shown(data, key, on_actions_change):
        session.setdefault(key, {"actions": [{"sender": key, "number": 1}]})
        on_actions_change()
        assert len(data["done"]) <= actions.SENDERS

    monkeypatch.setattr(actions, "st", SimpleNamespace(session_state=session, rerun=lambda: None))
    monkeypatch.setattr(actions, "_component", lambda *_: shown)
    keys = ["findings", *(f"graph-{i}" for i in range(2 * actions.SENDERS))]
    for key in [*keys, "findings"]:
        actions.mount("findings.js", key, {}, lambda action: taken.append(action["sender"]))
    assert taken == keys
