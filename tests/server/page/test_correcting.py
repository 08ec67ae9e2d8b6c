from playwright.sync_api import expect

from rennet.server.corrections import Corrections
from rennet.server.models import open_models


def test_a_translation_is_edited_and_saved(visit, start, tmp_path):
    models = open_models([None])
    own = {"translator": models.all[0].translator, "pipeline": models.all[0].pipeline}
    server = start(own, corrections=Corrections(tmp_path / "fixes.tsv", models))
    page = visit("Le chat dort.", server, width=390)
    page.get_by_role("button", name="Correct", exact=True).click()
    expect(page.get_by_label("The right translation")).to_have_value("The cat is sleeping.")
    page.get_by_label("The right translation").fill("<b>Puss</b> naps.")
    page.get_by_role("button", name="Save correction").click()
    expect(page.locator(".output")).to_have_text("<b>Puss</b> naps.")
    assert (tmp_path / "fixes.tsv").read_text().endswith("Le chat dort.\t<b>Puss</b> naps.\n")


def test_without_the_flag_there_is_no_such_button(visit):
    page = visit("Le chat dort.")
    expect(page.locator(".output")).to_have_text("The cat is sleeping.")
    expect(page.get_by_role("button", name="Correct", exact=True)).to_have_count(0)
