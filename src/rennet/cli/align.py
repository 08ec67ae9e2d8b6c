"""`rennet align`."""

from rennet.cli import options
from rennet.cli.options import Data, reads_data
from rennet.corpus.pairs import Reading
from rennet.plugins import with_plugins


@reads_data
@with_plugins
def command(
    data: Data,
    reading: Reading,
    model: options.Model = None,
    threads: options.Threads = None,
    plugin: options.Plugin = None,
) -> None:
    """Link the words of given pairs: a line of `0-0 1-2` for each, source word first."""
    from rennet.corpus.read import as_trained, read
    from rennet.folder import open_model
    from rennet.translate.alignment import align

    saved = open_model(model)
    corpus = read(data, as_trained(reading, saved.manifest.languages), keep_empty=True)
    for links in align(saved, corpus.sources, corpus.targets, threads=threads):
        print(" ".join(f"{source}-{target}" for source, target in links))
