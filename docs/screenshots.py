"""Regenerates docs/images from sample files that it writes itself.

    xvfb-run -s "-screen 0 2400x1600x24" python docs/screenshots.py [FOLDER]

Given a folder, it puts a picture of every screen there instead, to look over after a change. For a
small screen, give it one, such as 1366x768, and set QT_SCALE_FACTOR=1.
"""

import os
import random
import sys
import tempfile
import textwrap
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageDraw
from PySide6.QtGui import QFont
from PySide6.QtTest import QTest

from desktop_search.engine.engine import Engine
from desktop_search.ui.application import Application
from desktop_search.ui.process import start_qt

IN_THE_DOCS = ("results", "code-dark", "folders", "grid")
DAY = 24 * 60 * 60
SKIES = (
    ("#ffb36b", "#4653a8", "#27346e"),
    ("#e4f3ff", "#4f9be0", "#3f7d4e"),
    ("#ffd9c0", "#c76b8e", "#54385c"),
    ("#d8f0ea", "#5fb0c4", "#c9a66b"),
)

MANUAL = (
    "#Condensing boiler CB-24|Read these instructions before first use, and keep them near the appliance.",
    "#2  Daily use|Set the room thermostat to the temperature you want. The burner starts by itself.",
    "#3  Care and warranty"
    "|##3.1  Annual service"
    "|Have the boiler serviced once a year by a qualified engineer, who will clean the heat exchanger, test "
    "the flue and record the visit in the service log at the back of this booklet."
    "|##3.2  What is covered"
    "|The boiler warranty lasts seven years from the day of installation. It covers parts and labour for any "
    "fault in manufacture, provided that the appliance was registered within thirty days."
    "|Damage from frost, scale or sludge is not covered. In hard water areas, fit a scale reducer on the "
    "cold supply and have it checked at each service."
    "|##3.3  Making a claim"
    "|Keep your proof of purchase. To claim under the warranty, quote the serial number on the underside of "
    "the casing and the date of the last service."
    "|##3.4  Checking the pressure"
    "|When the system is cold, the gauge should read between 1.0 and 1.5 bar. If it reads less, open the "
    "filling valve slowly until the needle returns to the green band, then close it fully.",
    "#4  Fault codes|F1 means low pressure. F2 means that the flame was lost. Press Reset once.",
)
THERMOSTAT = '''"""Decides when the boiler should run."""

from dataclasses import dataclass

HYSTERESIS = 0.4


@dataclass
class Thermostat:
    target: float = 19.5
    is_heating: bool = False

    def update(self, temperature: float) -> bool:
        """A margin keeps the burner from cycling."""
        if temperature < self.target - HYSTERESIS:
            self.is_heating = True
        elif temperature > self.target + HYSTERESIS:
            self.is_heating = False
        return self.is_heating


def night_target(target: float, outside: float) -> float:
    """Lower, unless the temperature outside risks frost."""
    return target - (1.5 if outside < 0 else 3.0)
'''
INVOICE = "Invoice 2041\nAnnual boiler service, as the warranty requires. Flue tested and seals replaced.\n"
FILES = {
    "Documents/House/Service invoice.txt": INVOICE,
    "Downloads/invoice-2041.txt": INVOICE,
    "Documents/House/Moving checklist.md": "# Moving in\n\n- Read the meters\n- Register the boiler so that "
    "the warranty starts\n- Set the hot water temperature\n",
    "Documents/Money/Household budget.csv": "item,month,amount\nBoiler service,March,95\n"
    "Extended warranty,April,120\nWater,April,38\n",
    "Documents/Mail/Registration.eml": "From: Customer care <care@example.com>\nSubject: Your registration\n"
    "Content-Type: multipart/mixed; boundary=part\n\n--part\n\n"
    "Thank you for registering your boiler. A certificate for the extended warranty is attached.\n--part\n"
    "Content-Disposition: attachment; filename=Certificate.txt\n\nParts and labour are covered.\n--part--\n",
    "Downloads/Heating guide.html": "<title>Choosing a heating system</title><p>A heat pump costs more than "
    "a gas boiler at first, but most come with a longer warranty and run at a lower temperature.",
    "Documents/Receipts/Washing machine.txt": "Washing machine, 8 kg. Two-year warranty on parts.\n",
    "Documents/Recipes/Custard.md": "---\ntags: [pudding, quick]\n---\n# Custard\n"
    "\nWarm the milk in a double boiler at a low temperature.\n",
    "Documents/Projects/heating/thermostat.py": THERMOSTAT,
    "Documents/Projects/heating/sensors.c": "/* Reads the temperature in tenths of a degree. */\n"
    "int read_temperature(int pin);\n",
    "Documents/Projects/heating/errors.txt": "06:31 sensor read failed -ETIMEDOUT on pin 4\n",
    "Documents/Projects/heating/schedule.yaml": "weekday:\n  temperature: 19.5\n  from: 06:30\n",
    "Documents/Travel/旅行计划与酒店预订.txt": "itinerary 第一天上午参观博物馆，下午乘火车前往海边的小城。",
    "Documents/Travel/خطة الرحلة الصيفية.txt": "نزور المتحف في الصباح itinerary ثم نسافر بالقطار إلى الساحل",
    "Documents/Travel/תוכנית הטיול.md": "בבוקר נבקר במוזיאון itinerary ואחר כך ניסע ברכבת",
    "Documents/Travel/Summer/By train/Along the coast/Second thoughts/The complete itinerary with every "
    "connection, platform and hotel (final, revised again).txt": "The itinerary starts at the harbour.",
    "Downloads/<img src=x> & <b>more.txt": "itinerary <b>not bold</b> \x1b[31m =1+1 $(x)",
    "Downloads/1-s2.0-S613-main.html": "<title>Tides and silt in a small estuary</title><p>The harbour silts "
    "up fastest where the water temperature is lowest.",
    "Downloads/Statement.pdf": "%PDF-1.7\ncut short",
}


def pdf_of(pages: tuple[str, ...]) -> bytes:
    """Paragraphs are parted by "|", and headings start with "#" or "##"."""
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>"
        for key, name in (("R", "Times-Roman"), ("B", "Helvetica-Bold"))
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for page in pages:
        steps = ["BT 46 560 Td"]
        for paragraph in page.split("|"):
            level = paragraph.count("#")
            steps.append(("0 g /R 11 Tf 14.5 TL", ".1 .2 .4 rg /B 18 Tf 26 TL", "0 g /B 11 Tf 22 TL")[level])
            steps += [f"({line})'" for line in textwrap.wrap(paragraph.lstrip("#"), 74)] + ["0 -3 Td"]
        content = "\n".join([*steps, "ET"])
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 420 595]/Resources<</Font<<{fonts}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def landscape(number: int) -> Image.Image:
    chance, (width, height) = random.Random(number), (800, 1100) if number % 5 == 3 else (1200, 800)
    low, high, land = SKIES[number % len(SKIES)]
    fade = Image.linear_gradient("L").resize((width, height))
    picture = Image.composite(*(Image.new("RGB", fade.size, sky) for sky in (low, high)), fade)
    draw = ImageDraw.Draw(picture)
    draw.circle((chance.uniform(0.2, 0.8) * width, chance.uniform(0.25, 0.6) * height), 80, "#fff3d1")
    ridge = [(width * step / 6, chance.uniform(0.55, 0.8) * height) for step in range(7)]
    draw.polygon([*ridge, (width, height), (0, height)], land)
    return picture


def write_samples(root: Path) -> None:
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    (root / "Documents/House/Boiler manual.pdf").write_bytes(pdf_of(MANUAL))
    with zipfile.ZipFile(root / "Documents/House/Purchase.zip", "w") as archive:
        survey = "The boiler is four years old and still under warranty. The roof is sound."
        archive.writestr(zipfile.ZipInfo("reports/Survey.txt", (2024, 5, 14, 9, 0, 0)), survey)
    landscape(0).save(root / "Documents/Travel/Sunset.jpg")
    (album := root / "Documents/Travel/Cornwall").mkdir()
    for number in range(1, 18):
        landscape(number).save(album / f"IMG_{2040 + number}.jpg")
    landscape(1).convert("L").save(root / "Documents/House/Signed deed.pdf")
    for number, path in enumerate(sorted(path for path in root.rglob("*") if path.is_file())):
        moment = time.time() - (1 + number**2 * 2) * DAY
        os.utime(path, (moment, moment))


class Studio:
    def __init__(self, application: Application, folder: Path, names: tuple[str, ...] | None) -> None:
        self.services, self.window = application.services, application.window
        self.size = self.window.size()
        self._folder, self._names = folder, names

    def wait(self, is_ready: Callable[[], object] = lambda: True) -> None:
        """Until the condition holds and nothing has been under way for a while."""
        calm, deadline = 0, time.monotonic() + 60
        while calm < 30:
            assert time.monotonic() < deadline, "the window never settled"
            QTest.qWait(1)
            time.sleep(0.01)
            calm = calm + 1 if is_ready() and all(lane.is_idle for lane in self.services.lanes) else 0

    def take(self, name: str, query: str | None = None, *actions: str, selected: str = "") -> None:
        if query is not None:
            self.services.keymap["select_query"].trigger()
            self.window.search.box.write(query)
        for action in actions:
            self.wait()
            self.services.keymap[action].trigger()
        self.wait()
        if selected:
            hits = self.window.search.hits
            hits.step([getattr(row.item, "name", "") for row in hits.rows].index(selected))
            self.wait()
        if self._names is None or name in self._names:
            self.save(name)

    def save(self, name: str) -> None:
        path = self._folder / f"{name}.png"
        self.window.grab().save(str(path))
        if self._names and name != "grid":  # a palette would band its photos
            with Image.open(path) as image:
                small = image.convert("RGB").quantize(
                    256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE
                )
            small.save(path, optimize=True)


def tour(studio: Studio, root: Path, is_thorough: bool) -> None:
    services, window, take = studio.services, studio.window, studio.take
    take("first-run")
    services.add_folders(str(root / "Documents"), str(root / "Downloads"))
    studio.wait(lambda: window.search.hits.rows and not services.monitor.progress.is_busy)
    services.memory.save_search("type:pdf modified:year")
    services.memory.note_search("boiler warranty")
    for theme, suffix in (("light", ""), ("dark", "-dark")):
        services.configure("theme", theme)
        window.resize(studio.size)
        take(f"results{suffix}", "boiler warranty ", selected="Boiler manual.pdf")
        take(f"code{suffix}", "temperature ", selected="thermostat.py")
        take(f"folders{suffix}", "", "folders")
        take(f"grid{suffix}", "cornwall photos ", "next_hit")
        if not is_thorough:
            continue
        take(f"empty{suffix}", "")
        take(f"near-misses{suffix}", "boiler waranty frost ")
        take(f"thumbnails{suffix}", "cornwall photos ", "toggle_grid")
        take(f"several{suffix}", None, "toggle_grid", "select_next", "pass_next")
        take(f"compact{suffix}", "the OR type:image ", "toggle_compact", "select_next", "select_next")
        take(f"compact-empty{suffix}", "")
        take(f"titled{suffix}", "downloads harbour", "toggle_compact")
        take(f"inside{suffix}", "ermosta ")
        take(f"literal{suffix}", "sensor read failed -ETIMEDOUT on pin 4 ")
        take(f"filters{suffix}", "the ", "filter")
        take(f"nothing{suffix}", "xylophone ")
        take(f"filtered{suffix}", "type:image boiler")
        take(f"names{suffix}", "itiner")
        take(f"picture{suffix}", "sunset")
        take(f"folder{suffix}", "house ")
        take(f"attachment{suffix}", "certificate labour ")
        take(f"message{suffix}", None, "attachments")
        take(f"tags{suffix}", "milk ")
        take(f"interpreted{suffix}", "boiler pdf ")
        take(f"rank{suffix}", "type:text boiler warr", "explain")
        take(f"palette{suffix}", "boiler", "explain", "palette")
        for page in ("settings", "keys", "help"):
            take(f"{page}{suffix}", "", page)
        services.keymap["why"].trigger()
        window.why.begin("boiler receipt", str(root / "Documents/Recipes/Custard.md"))
        take(f"why{suffix}")
        window.resize(440, studio.size.height())
        take(f"narrow{suffix}", "boiler warranty ")
        take(f"narrow-grid{suffix}", "cornwall photos ")
        take(f"narrow-settings{suffix}", "", "settings")
        take(f"narrow-folders{suffix}", "", "folders")


def show_indexing(studio: Studio, root: Path) -> None:
    studio.window.resize(studio.size)
    (archive := root / "Archive").mkdir()
    for number in range(6000):
        (archive / f"Meter reading {number}.txt").write_text(f"Reading {number}. {INVOICE * 400}")
    studio.services.add_folders(str(archive))
    studio.services.keymap["folders"].trigger()
    while studio.services.monitor.progress.done < 1500:
        QTest.qWait(1)
        time.sleep(0.01)
    studio.save("indexing")
    studio.wait(lambda: not studio.services.monitor.progress.is_busy)
    studio.services.keymap["select_query"].trigger()
    studio.window.search.box.write(r"re:\w+\s\d*7\.")
    while not studio.window.search.session.is_current:
        QTest.qWait(1)
    QTest.qWait(200)
    studio.save("scanning")


def main() -> None:
    is_thorough = len(sys.argv) > 1
    folder = Path(sys.argv[1]) if is_thorough else Path(__file__).parent / "images"
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary).resolve()
        write_samples(root)
        # With this as the home folder, every path reads ~/Documents/...
        os.environ.update(HOME=str(root), XDG_CONFIG_HOME=str(root / ".config"))
        os.environ.setdefault("QT_SCALE_FACTOR", "2")
        qt = start_qt()
        qt.setFont(QFont("Inter", 10))
        qt.setCursorFlashTime(0)
        application = Application(Engine.open(root / ".search"), qt)
        application.summon()
        application.start()
        studio = Studio(application, folder, None if is_thorough else IN_THE_DOCS)
        tour(studio, root, is_thorough)
        if is_thorough:
            show_indexing(studio, root)
        application.stop()
        application.services.finish()


if __name__ == "__main__":
    main()
