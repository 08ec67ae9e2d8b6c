"""The web export in Chromium: its agreement with `rennet translate`, its size, and its speed.

python benchmarks/web.py agreement MODEL DEV.tsv [--lines N]
python benchmarks/web.py speed MODEL
python benchmarks/web.py runtimes MODEL DIST    # DIST is `dist` in the package onnxruntime-web

Run the last two on one core, with `taskset -c 0`.
"""

import argparse
import gzip
import os
import shutil
import signal
import statistics
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import sacrebleu
from playwright.sync_api import sync_playwright

import rennet
from rennet.engines.onnx.decoder import step_graph
from rennet.engines.onnx.encoder import start_graph
from rennet.folder import open_model
from rennet.web.scripts import STATIC, bundle
from rennet.web.site import SINGLE_FILE
from rennet.workflows.export import export_web

# Model-written, of 15 words each.
SENTENCES = [
    "Je pense que mon frère a oublié ses clés dans la voiture de notre voisin.",
    "Elle voudrait acheter une petite maison près de la mer avant la fin du mois.",
    "Nous avons attendu le train pendant deux heures sous la pluie avec tous nos bagages.",
    "Si tu veux venir avec nous demain matin, il faut te lever vraiment très tôt.",
    "Mon père dit toujours que les enfants devraient lire plus de livres pendant les vacances.",
    "Ils ne savent pas encore pourquoi le magasin était fermé hier soir à cette heure.",
    "Le médecin lui a conseillé de boire beaucoup de thé et de rester au lit.",
]
# Keeps hold of the page's worker, and notes when the model is open.
WATCH = """window.Worker = class extends Worker {
  constructor(url) {
    super(url);
    window.made = this;
    this.addEventListener("message", () => (window.opened ??= performance.now()));
  }
}"""
ASK = """async (texts) => {
  const found = [];
  for (const text of texts) {
    const start = performance.now();
    made.postMessage({ direction: 0, text });
    const { data } = await new Promise((done) => (made.onmessage = done));
    found.push({ ...data.draft, error: data.error, ms: performance.now() - start });
  }
  return found;
}"""
# Each sets `open`, which makes a function of a graph, and `integers` and `floats`, for tensors.
RUNTIMES = {
    "onnxruntime-web": """const ort = await import("./ort.wasm.bundle.min.mjs");
      ort.env.wasm.numThreads = 1;
      integers = (all, shape) => new ort.Tensor("int64", BigInt64Array.from(all, BigInt), shape);
      floats = (all, shape) => new ort.Tensor("float32", Float32Array.from(all), shape);
      open = async (bytes) => {
        const session = await ort.InferenceSession.create(bytes), names = session.inputNames;
        return (all) => session.run(Object.fromEntries(names.map((name) => [name, all[name]])));
      };""",
    "rennet": """const { Session } = await import("./engines/graph.js");
      const { readModel } = await import("./engines/wire.js");
      integers = floats = (await import("./engines/tensors.js")).tensor;
      open = (bytes) => {
        const session = new Session(readModel(bytes));
        return (all) => session.runNamed(all);
      };""",
}
# A sentence of 18 pieces, with 18 steps of three hypotheses.
DECODE = """async (times) => {
  const pieces = (count) => Array.from({ length: count }, (_, n) => 300 + n);
  while (times--) {
    const memory = await start({ source: integers(pieces(18), [1, 18]) });
    const { data, dims, shape = dims } = memory.state;
    let state = floats([...data, ...data, ...data], [3, ...shape.slice(1)]);
    const rows = { previous: integers(pieces(3), [3]), sentence: integers([0, 0, 0], [3]) };
    for (let n = 0; n < 18; n++) {
      state = (await step({ ...memory, ...rows, state, position: integers([n], [1]) })).next_state;
    }
  }
}"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Chromium:
    """A tab on a host of this folder, and the browser's processes."""

    def __init__(self, browser, address):
        self.address, self._session = address, browser.new_browser_cdp_session()
        self.page = browser.new_page()
        self.page.set_default_timeout(120_000)
        self.page.add_init_script(WATCH)

    def open(self, address):
        """The milliseconds until the model is open."""
        self.page.goto(address)
        self.page.wait_for_selector("#progress[hidden]", state="attached")
        return self.page.evaluate("opened")

    def _processes(self):
        """The processor time of each, by its id. One is listed once for each of its roles."""
        listed = self._session.send("SystemInfo.getProcessInfo")["processInfo"]
        return {each["id"]: each["cpuTime"] for each in listed}

    def processor_ms(self, work):
        before = self._processes()
        work()
        return 1000 * sum(spent - before.get(n, 0) for n, spent in self._processes().items())

    @contextmanager
    def slowed(self):
        """Stopped for three quarters of the time. DevTools' own throttle does not slow a worker."""
        ids, done = list(self._processes()), threading.Event()

        def throttle():
            while not done.is_set():
                for action, seconds in (signal.SIGSTOP, 0.012), (signal.SIGCONT, 0.004):
                    for each in ids:
                        with suppress(ProcessLookupError):
                            os.kill(each, action)
                    time.sleep(seconds)

        (thread := threading.Thread(target=throttle)).start()
        try:
            yield
        finally:
            done.set()
            thread.join()


@contextmanager
def chromium(folder):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        # So that no page starts in a process that `slowed` does not know of.
        flags = ["--disable-gpu", "--single-process"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield Chromium(browser, f"http://127.0.0.1:{server.server_port}/")
        browser.close()
    server.shutdown()


def agreement(options, folder):
    rows = [line.split("\t") for line in options.path.read_text("utf-8").splitlines()]
    sources, references = zip(*(row[:2] for row in rows[: options.lines]), strict=True)
    export_web([open_model(options.model)], folder)
    with chromium(folder) as browser:
        browser.open(browser.address)
        drafts = browser.page.evaluate(ASK, sources)
    expected = rennet.load(options.model, threads=1).translate(sources)
    texts, gaps = [draft["error"] or draft["text"] for draft in drafts], []
    for own, text, draft in zip(expected, texts, drafts, strict=True):
        if own.text == text:
            gaps.append(abs(own.confidence - draft["confidence"]))
        else:
            print(f"{own.source}\n  rennet:  {own.text}\n  browser: {text}")
    print(f"The same text: {len(gaps)} of {len(texts)}. Confidence within {max(gaps):.3f}.")
    for name, outputs in ("rennet", [each.text for each in expected]), ("browser", texts):
        print(f"BLEU, {name}: {sacrebleu.corpus_bleu(outputs, [references]).score:.2f}")


def speed(options, folder):
    export_web([open_model(options.model)], folder)
    sizes = {path.name: path.stat().st_size / 1e6 for path in folder.iterdir()}
    print(f"One file: {sizes.pop(SINGLE_FILE):.2f} MB. Hosted: {sum(sizes.values()):.2f} MB.")
    with chromium(folder) as browser:
        browser.open(browser.address)
        browser.page.get_by_text("works without a connection").wait_for()
        browser.page.context.set_offline(True)
        ask = partial(browser.page.evaluate, ASK, SENTENCES)
        for name, address in ("cache", browser.address), ("file", (folder / SINGLE_FILE).as_uri()):
            opening = browser.processor_ms(partial(browser.open, address))
            sentence = browser.processor_ms(ask) / len(SENTENCES)
            print(f"From the {name}, processor: ready {opening:.0f} ms, sentence {sentence:.0f} ms")
            with browser.slowed():
                opening, times = browser.open(address), [each["ms"] for each in ask()]
            print(
                f"  slowed four times: ready {opening:.0f} ms, first sentence {times[0]:.0f} ms, "
                f"median {statistics.median(times):.0f} ms"
            )


def runtimes(options, folder):
    saved = open_model(options.model)
    network = saved.manifest.settings.model, saved.weights
    shutil.copytree(STATIC, folder, dirs_exist_ok=True)
    (folder / "start").write_bytes(start_graph(*network, int8=True))
    (folder / "step").write_bytes(step_graph(*network, int8=True, whole=True))
    names = ("ort.wasm.bundle.min.mjs", "ort-wasm-simd-threaded.wasm")
    theirs = b"".join(Path(shutil.copy(options.path / name, folder)).read_bytes() for name in names)
    ours = bundle(STATIC / "engines" / "ensemble.js").encode()
    for (name, setup), code in zip(RUNTIMES.items(), (theirs, ours), strict=True):
        with chromium(folder) as browser:
            browser.page.goto(browser.address)
            run = browser.page.evaluate
            run("""Promise.all(["start", "step"].map((n) => fetch(n).then((file) => file.bytes())))
                .then((both) => void (files = both))""")
            opens = "start = await open(files[0]); step = await open(files[1])"
            opening = browser.processor_ms(partial(run, f"async () => {{ {setup} {opens} }}"))
            first, later = (browser.processor_ms(partial(run, DECODE, n)) / n for n in (1, 40))
        print(
            f"{name}: {len(code):,} bytes, {len(gzip.compress(code)):,} with gzip. Processor: "
            f"open {opening:.0f} ms, first sentence {first:.0f} ms, later ones {later:.0f} ms"
        )


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (agreement, speed, runtimes)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("model")
    parser.add_argument("path", nargs="?", type=Path)
    parser.add_argument("--lines", type=int)
    with tempfile.TemporaryDirectory() as temporary:
        options = parser.parse_args()
        jobs[options.job](options, Path(temporary))
