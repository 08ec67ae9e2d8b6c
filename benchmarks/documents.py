"""Translate real files, and check the results with other tools.

    python benchmarks/documents.py DATA [-m MODEL] [--entries N]
    python benchmarks/documents.py --packages FOLDER [-m MODEL]

DATA is the folder that holds memories/, whose PO and XLIFF files have their targets removed. That
needs gettext's msgfmt and translate-toolkit. Their source text is English, so this shows whether
files come through whole, whatever the model makes of their words.

--packages does the other formats, with files that it downloads into FOLDER by npm, pip and apt. It
needs Debian's nodejs, npm, ruby, default-jdk, aapt and qt6-l10n-tools.

The exit status is 1 if a check fails.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lxml import etree
from project_files import measure_all
from translate.storage import po, xliff, xliff2


def forms(entry: po.pounit) -> list[str]:
    return entry.target.strings if entry.hasplural() else [entry.target]


def empty_po(source: Path, copy: Path, limit: int | None) -> int:
    """Write the catalogue with no translations; return how many entries are to be filled."""
    catalogue = po.pofile.parsefile(str(source))
    entries = [unit for unit in catalogue.units if unit.istranslatable()][:limit]
    catalogue.units = [catalogue.header(), *entries]
    for entry in entries:
        entry.target = [""] * len(forms(entry)) if entry.hasplural() else ""
        entry.markfuzzy(False)
    catalogue.savefile(str(copy))
    return sum(entry.source != "translator-credits" for entry in entries)


def units_of(tree: etree._ElementTree) -> list[etree._Element]:
    nearest = "string(ancestor-or-self::*[@translate][1]/@translate)"
    units = tree.iter("{*}trans-unit", "{*}segment")
    return [unit for unit in units if unit.xpath(nearest) != "no"]


def empty_xliff(source: Path, copy: Path, limit: int | None) -> int:
    tree = etree.parse(source)
    for target in list(tree.iter("{*}target")):
        target.getparent().remove(target)
    units = units_of(tree)
    for unit in units[limit or len(units) :]:
        unit.getparent().remove(unit)
    tree.write(copy, encoding="utf-8", xml_declaration=True)
    # translate-toolkit gives no state to a unit that holds codes alone.
    return sum(
        bool(unit.xpath("normalize-space(*[local-name()='source'])")) for unit in units_of(tree)
    )


def check_po(path: Path) -> tuple[int, dict[str, bool]]:
    """How many entries translate-toolkit finds filled and fuzzy, and the other checks."""
    units = [unit for unit in po.pofile.parsefile(str(path)).units if not unit.isheader()]
    checks = {}
    # Without --use-fuzzy, msgfmt passes over the new entries.
    for options in (["-c"], ["-c", "--use-fuzzy"]):
        command = ["msgfmt", *options, "-o", path.with_suffix(".mo"), path]
        result = subprocess.run(command, capture_output=True)
        checks[" ".join(["msgfmt", *options])] = result.returncode == 0
    return sum(unit.isfuzzy() and all(forms(unit)) for unit in units), checks


def check_xliff(path: Path) -> tuple[int, dict[str, bool]]:
    tree = etree.parse(path)
    reader = xliff2.Xliff2File if tree.getroot().get("version") >= "2" else xliff.xlifffile
    units = reader.parsestring(path.read_bytes()).units
    if reader is xliff.xlifffile:  # where it calls every target fuzzy that is not approved
        units = [unit for unit in units if unit.get_state_id() == unit.S_NEEDS_REVIEW]
    marked = sum(unit.isfuzzy() for unit in units)
    same = all(
        codes(unit, "target") == (codes(unit, "seg-source") or codes(unit, "source"))
        for unit in units_of(tree)
    )
    return marked, {"inline codes": same}


def codes(unit: etree._Element, side: str) -> list[str]:
    return sorted(f"{code.tag} {code.items()}" for code in unit.iterfind(f"{{*}}{side}//*"))


def measure(source: Path, folder: Path, model: Path | None, limit: int | None) -> bool:
    empty, check = (empty_po, check_po) if source.suffix == ".po" else (empty_xliff, check_xliff)
    copy, output = folder / source.name, folder / f"translated-{source.name}"
    entries = empty(source, copy, limit)
    command = [sys.executable, "-m", "rennet", "translate", "-i", copy, "-o", output]
    command.append("--any-language")
    start = time.perf_counter()
    subprocess.run([*command, *(["-m", model] if model else [])], check=True)
    seconds = time.perf_counter() - start
    marked, checks = check(output)
    verdicts = ", ".join(f"{name}: {'ok' if ok else 'FAILED'}" for name, ok in checks.items())
    print(f"| {source.name} | {entries} | {marked} | {verdicts} | {seconds:.1f} |", flush=True)
    return marked == entries and all(checks.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--packages", type=Path, help="where to keep the downloads")
    parser.add_argument("-m", "--model", type=Path, help="default: the bundled model")
    parser.add_argument("--entries", type=int, help="use only the first N of each file")
    options = parser.parse_args()
    if (options.data is None) == (options.packages is None):
        parser.error("give DATA or --packages")
    if options.packages:
        sys.exit(not measure_all(options.packages, options.model))
    memories = options.data / "memories"
    files = sorted(
        path for path in memories.glob("*") if path.suffix in (".po", ".xlf", ".sdlxliff")
    )
    if not files or not shutil.which("msgfmt"):
        sys.exit(f"This needs PO or XLIFF files in {memories}, and msgfmt from gettext.")
    print("| File | Entries | Marked for review in translate-toolkit | Checks | Seconds |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        passed = [measure(file, Path(folder), options.model, options.entries) for file in files]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
