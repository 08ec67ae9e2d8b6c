"""What the routes share."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from rennet.server import limits
from rennet.server.batching import Batcher
from rennet.server.corrections import Corrections
from rennet.server.downloads import Downloads
from rennet.server.file_work import FileWork
from rennet.server.guard import Access
from rennet.server.models import Models


@dataclass(frozen=True)
class Service:
    models: Models
    access: Access = field(default_factory=Access)
    empty_if_unsupported: bool = False
    corrections: Corrections | None = None
    batcher: Batcher = field(default_factory=Batcher)
    downloads: Downloads = field(default_factory=Downloads)
    files_in_work: set[FileWork] = field(default_factory=set)
    file_threads: ThreadPoolExecutor = field(
        default_factory=lambda: ThreadPoolExecutor(limits.FILES_AT_ONCE, "rennet-file")
    )

    def close(self) -> None:
        self.batcher.close()
        for work in self.files_in_work.copy():
            work.cancel()
        self.file_threads.shutdown(wait=False)
        self.downloads.close()
