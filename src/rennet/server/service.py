"""What the routes share."""

from dataclasses import dataclass, field

from rennet.server.access import Access
from rennet.server.batching import Batcher
from rennet.server.downloads import Downloads
from rennet.server.models import Models


@dataclass(frozen=True)
class Service:
    models: Models
    access: Access = field(default_factory=Access)
    empty_if_unsupported: bool = False
    batcher: Batcher = field(default_factory=Batcher)
    downloads: Downloads = field(default_factory=Downloads)

    def close(self) -> None:
        self.batcher.close()
        self.downloads.close()
