"""Take the picture of the page that the README shows. Needs Chromium.

python benchmarks/screenshot.py [-m MODEL] [-o docs/images/page.png]
"""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright
from server import serving

TEXT = "Ma sœur a acheté une voiture rouge la semaine dernière."  # model-written
WORD = "red"  # to point at


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("-m", "--model", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=Path("docs/images/page.png"))
    options = parser.parse_args()
    with serving(options.model) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1120, "height": 600}, device_scale_factor=1.5)
        page.goto(f"http://127.0.0.1:{server.port}/")
        page.fill("#source", TEXT)
        words = page.locator(".word")
        words.first.wait_for()
        labels = words.all_inner_texts()
        words.nth(labels.index(WORD) if WORD in labels else len(labels) // 2).hover()
        page.screenshot(path=options.output, full_page=True)
        browser.close()


if __name__ == "__main__":
    main()
