"""The sidebar's Share control."""

from playwright.sync_api import expect

import mapind_core as mi
from mapind_core.formats import saved
from mapind_core.session.named_cases import save_case, with_report_text
from tests.live.test_sharing import unpacked


def test_share_says_what_the_file_holds_and_leaves_out_what_is_ticked(runtime, dashboard, tmp_path):
    workspace = with_report_text(save_case(mi.example_workspace("asia"), "*Ann* <b>"), "", "Coughs at night")
    page = dashboard.open().upload("clinic.json", saved.write(workspace)).press("Share").page
    box = page.get_by_test_id("stPopoverBody").filter(visible=True)
    expect(box).to_contain_text("1 named case, with their findings: '*Ann* <b>'")
    expect(box).to_contain_text("Coughs at night")
    box.get_by_text("Leave out all named cases").click()
    expect(box).to_contain_text("It holds no title or notes.")
    dashboard.settle().press("Make the live file")
    with page.expect_download(timeout=120_000) as download:
        box.get_by_role("button", name="Download the live file").click(timeout=120_000)
    download.value.save_as(tmp_path / "out.html")
    held, everything = unpacked(tmp_path / "out.html")
    assert "Ann" not in download.value.suggested_filename and b"Coughs at night" not in everything
    assert held.evidence == workspace.evidence and not held.cases
