"""Remake the README's picture from an output folder: python benchmarks/screenshot.py out

Needs playwright, and `chromium` on PATH. It also prints the report's size and how long the page took to be ready.
"""

import argparse
import shutil
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-o", "--out", type=Path, default=Path(__file__).parents[1] / "docs" / "report.png")
    arguments = parser.parse_args()
    report = (arguments.folder / "report.html").resolve()
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1360, "height": 880}, device_scale_factor=1.25)
        page.goto(report.as_uri())
        page.wait_for_selector("[data-ready]")
        ready = page.evaluate("new Promise((done) => requestAnimationFrame(() => done(performance.now())))")
        picture = Image.open(BytesIO(page.screenshot()))
    picture.convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(arguments.out, optimize=True)
    print(f"{report}: {report.stat().st_size / 1e6:.2f} MB, ready in {ready / 1000:.2f} s")
    print(f"{arguments.out}: {arguments.out.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
