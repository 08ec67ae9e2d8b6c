import lxml.html

from rennet.folder import read_manifest


def test_a_stopped_run_has_a_report_until_its_end_writes_another(train, stopped):
    page = lxml.html.parse(stopped / "report.html").getroot()
    assert "stopped at 65% of its budget" in page.text_content()
    assert "--resume" in page.find_class("verdict")[0].text_content()
    assert page.find_class("heatmap")
    assert not read_manifest(stopped).scores
    train(stopped, resume=True, quiet=True)
    assert "was stopped" not in (stopped / "report.html").read_text(encoding="utf-8")
