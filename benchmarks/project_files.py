"""Real files of each project format, from public packages, and the tools that read them.

`documents.py --packages FOLDER` runs this. A tool gives a file's outline: all that a translation
must leave as it was. It fails if it cannot read the file.
"""

import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from lxml import etree
from translate.storage import properties

from rennet.documents.dispatch import translate_document
from rennet.documents.job import DocumentJob
from rennet.text.annotation import Draft

TOOLS = ("node", "npm", "ruby", "java", "aapt2", "apt-get", "dpkg-deb")
LRELEASE = shutil.which("lrelease", path="/usr/lib/qt6/bin") or "lrelease"
NODE_MODULES = ("marked@12.0.2", "webvtt-parser@2.2.0", "@formatjs/icu-messageformat-parser@2.11.4")

JSON_OUTLINE = """
const icu = require("@formatjs/icu-messageformat-parser");
const parts = (nodes) => nodes.flatMap((node) => node.type === 0 || node.type === 7 ? [] :
  [node.value, ...Object.values(node.options ?? {}).flatMap((each) => parts(each.value))]);
function outline(key, value) {
  if (typeof value !== "string") return value;
  try { return [...new Set(parts(icu.parse(value, { ignoreTag: true })))].sort().join(); }
  catch { return (value.match(/{{.*?}}/g) ?? ["not ICU"]).sort().join(); }
}
console.log(JSON.stringify(JSON.parse(text), (key, value) =>
  key === "@@locale" || key.endsWith("_many") ? undefined : outline(key, value)));
"""
MARKDOWN_OUTLINE = r"""
const html = require("marked").parse(text).replace(/ (alt|title)="[^"]*"/g, "");
console.log(html.match(/<code[^]*?<\/code>|<[^>]*>/g)?.sort().join("\n"));
"""
VTT_OUTLINE = """
const { cues, errors } = new (require("webvtt-parser").WebVTTParser)().parse(text, "metadata");
console.log(errors.length, JSON.stringify(cues.map((cue) => [cue.id, cue.startTime, cue.endTime])));
"""
YAML_OUTLINE = r"""
def outline(node)
  return node.except("many", "few").map { |key, value| [key, outline(value)] } if node.is_a?(Hash)
  return node.map { |value| outline(value) } if node.is_a?(Array)
  node.is_a?(String) ? node.scan(/%\{\w+\}/).sort : node
end
p outline(YAML.unsafe_load_file(ARGV[0]).values[0])
"""
JAVA_OUTLINE = """
import java.util.*;
class Outline {
  public static void main(String[] names) throws Exception {
    for (String name : names) {
      var bundle = new PropertyResourceBundle(new java.io.FileInputStream(name));
      for (String key : new TreeSet<>(bundle.keySet())) {
        int arguments = 0;
        try { arguments = new java.text.MessageFormat(bundle.getString(key)).getFormats().length; }
        catch (IllegalArgumentException notAFormat) {}
        System.out.println(key + " " + arguments);
      }
    }
  }
}
"""


def run(*command: object, folder: Path | None = None) -> str:
    words = list(map(str, command))
    return subprocess.run(words, cwd=folder, check=True, capture_output=True, text=True).stdout


def node(script: str) -> Callable[[list[Path], Path], str]:
    each = 'const text = require("fs").readFileSync(name, "utf8").replace(/^\\ufeff/, "");'
    loop = f"for (const name of process.argv.slice(1)) {{ {each} {script} }}"
    return lambda files, packages: run("node", "-e", loop, *files, folder=packages)


def ruby(files: list[Path], _: Path) -> str:
    return "".join(run("ruby", "-ryaml", "-e", YAML_OUTLINE, file) for file in files)


def java(files: list[Path], packages: Path) -> str:
    (packages / "Outline.java").write_text(JAVA_OUTLINE)
    return run("java", packages / "Outline.java", *files)


def aapt2(files: list[Path], _: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        (values := Path(scratch, "values")).mkdir()
        for file in files:
            run("aapt2", "compile", "-o", scratch, shutil.copy(file, values / "strings.xml"))
    return str([[each.get("name") for each in etree.parse(file).getroot()] for file in files])


def lrelease(files: list[Path], _: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        for file in files:
            run(LRELEASE, file, "-qm", Path(scratch, "out.qm"))
    return str([etree.parse(file).xpath("//source/text()") for file in files])


def toolkit(files: list[Path], _: Path) -> str:
    def units(data: bytes) -> list[properties.propunit]:
        is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
        reader = properties.stringsfile if is_wide else properties.stringsutf8file
        return reader.parsestring(data).units

    return str([[unit.name for unit in units(file.read_bytes())] for file in files])


class Sample(NamedTuple):
    format: str
    package: str  # the client that fetches it, and its name
    every: str  # a pattern for its files
    some: str  # those of them that the model translates: the French ones, where there are any
    tool: str
    outline: Callable[[list[Path], Path], str]


SAMPLES = [
    Sample("i18next", "npm @node-red/editor-client@5.0.7", "**/locales/*/*.json", "fr/editor",
           "Node", node(JSON_OUTLINE)),
    Sample("ICU in JSON", "npm lighthouse@12.8.2", "**/locales/??.json", "/fr.json",
           "FormatJS", node(JSON_OUTLINE)),
    Sample("Web extension", "apt webext-ublock-origin-firefox", "**/_locales/*/*.json", "/fr/",
           "Node", node(JSON_OUTLINE)),
    Sample("ARB", "pip pyarb==1.2.0", "**/*.arb", "es_ES", "FormatJS", node(JSON_OUTLINE)),
    Sample("Rails", "apt redmine", "usr/share/redmine/config/locales/*.yml", "/fr.yml",
           "Ruby", ruby),
    Sample("Java", "apt libtomcat10-java", "**/LocalStrings*.properties", "_fr.", "Java", java),
    Sample("Android", "npm react-native@0.76.9", "**/values*/strings*.xml", "values-fr/",
           "aapt2", aapt2),
    Sample("Apple", "npm cordova-plugin-telerik-imagepicker@2.3.6", "**/*.strings", "fr.lproj",
           "translate-toolkit", toolkit),
    Sample("Qt", "pip labelme==6.3.1", "**/*.ts", "fr_FR", "lrelease", lrelease),
    Sample("Markdown", "npm @stripe/stripe-react-native@0.81.0", "**/*.md", "README",
           "marked", node(MARKDOWN_OUTLINE)),
    Sample("Markdown", "apt webext-ublock-origin-firefox", "**/*.md", "README",
           "marked", node(MARKDOWN_OUTLINE)),
    Sample("WebVTT", "pip webvtt-py==0.6.0", "**/samples/[cnsy]*.vtt", "/s",
           "webvtt-parser", node(VTT_OUTLINE)),
]  # fmt: skip


def fetched(package: str, packages: Path) -> Path:
    """The package, unpacked. It is downloaded once."""
    client, name = package.split()
    folder = packages / re.sub(r"\W+", "-", name).strip("-")
    if folder.exists():
        return folder
    download = {
        "npm": ["npm", "pack"],
        "apt": ["apt-get", "download"],
        "pip": [sys.executable, "-m", "pip", "download", "--no-deps"],
    }[client]
    is_source = name.startswith(("pyarb", "webvtt"))  # their wheels lack the files
    with tempfile.TemporaryDirectory() as scratch:
        only = ["--no-binary", name.partition("=")[0]] * is_source
        run(*download, *only, name, folder=Path(scratch))
        (archive,) = Path(scratch).iterdir()
        if client == "apt":
            run("dpkg-deb", "-x", archive, folder)
        else:
            shutil.unpack_archive(archive, folder, "zip" if archive.suffix == ".whl" else "gztar")
    for jar in folder.glob("usr/share/java/*i18n-??.jar"):
        shutil.unpack_archive(jar, folder / "unpacked", "zip")
    return folder


def through(file: Path, change: Callable[[str], str]) -> bytes:
    job = DocumentJob(translate=lambda lines: [Draft(change(x)) for x in lines], name=str(file))
    return translate_document(io.BytesIO(file.read_bytes()), job)


def emptied(file: Path) -> bytes:
    """A Qt file gets its French as the source, and no translations."""
    if file.suffix != ".ts":
        return file.read_bytes()
    tree = etree.parse(file)
    tree.getroot().set("language", "en")
    for message in tree.iter("message"):
        translation = message.find("translation")
        message.find("source").text = translation.text or message.findtext("source")
        translation.clear(keep_tail=True)
        translation.set("type", "unfinished")
    return etree.tostring(tree, encoding="utf-8", xml_declaration=True)


def measure(sample: Sample, packages: Path, model: Path | None) -> bool:
    files = sorted(each for each in fetched(sample.package, packages).glob(sample.every))
    files = [file for file in files if file.is_file()]
    # A Qt file with empty entries is meant to change.
    whole = [
        each for each in files if each.suffix != ".ts" or b"unfinished" not in each.read_bytes()
    ]
    same = sum(through(file, str) == file.read_bytes() for file in whole)
    with tempfile.TemporaryDirectory() as scratch:
        before, after = Path(scratch, "in"), Path(scratch, "out")
        before.mkdir()
        for number, file in enumerate(each for each in files if sample.some in each.as_posix()):
            (before / f"{number}-{file.name}").write_bytes(emptied(file))
        command = [sys.executable, "-m", "rennet", "translate", "-i", before, "-o", after]
        start = time.perf_counter()
        done = subprocess.run([*command, *["-m", model] * bool(model)], capture_output=True)
        seconds = time.perf_counter() - start
        outlines = [sample.outline(sorted(each.iterdir()), packages) for each in (before, after)]
    counts = re.findall(r"Translated ([\d,]+).*skipped ([\d,]*\d)", done.stderr.decode())[0]
    is_alike = done.returncode == 0 and outlines[0] == outlines[1]
    verdict = f"{sample.tool}: {'ok' if is_alike else 'FAILED'}"
    cells = (sample.format, sample.package, f"{same} of {len(whole)}", *counts, verdict)
    print(f"| {' | '.join(cells)} | {seconds:.1f} |", flush=True)
    return is_alike and 0 < same == len(whole)


def measure_all(packages: Path, model: Path | None) -> bool:
    if missing := [tool for tool in (*TOOLS, LRELEASE) if not shutil.which(tool)]:
        sys.exit(f"This needs {', '.join(missing)}.")
    packages.mkdir(parents=True, exist_ok=True)
    if not (packages / "node_modules").exists():
        (packages / "package.json").write_text(json.dumps({"private": True}))
        run("npm", "install", "--ignore-scripts", "--no-audit", *NODE_MODULES, folder=packages)
    print("| Format | Package | Byte for byte | Translated | Skipped | Same outline | Seconds |")
    print("|---|---|---|---|---|---|---|")
    passed = [measure(sample, packages.resolve(), model) for sample in SAMPLES]
    return all(passed)
