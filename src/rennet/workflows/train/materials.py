"""All that a run learns from: its main corpus and its additions, respelt, weighed and mixed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rennet.corpus.split import Split
from rennet.folder import Contribution, Manifest, SavedModel
from rennet.text.lexicon import Lexicon
from rennet.training.data.additions import Addition, evidence, linked, weighed
from rennet.training.data.linked import LinkedCorpus
from rennet.training.data.respelling import learn_rules, respelt

_SEED = 1  # of the samples that are linked; every run of one corpus gets the same


@dataclass(frozen=True)
class Materials:
    """It follows from the files alone, so each rank, and a resumed run, arrives at the same."""

    split: Split
    given: Sequence[Addition] = ()
    notes: Sequence[str] = ()
    job: str = "sentences"
    rehearsal: Sequence[Addition] = ()

    @cached_property
    def additions(self) -> list[Addition]:
        """The extra pairs are in the main corpus's spelling."""
        given = [
            self._respelt(each) if each.kind == "extra" and self.job == "sentences" else each
            for each in self.given
        ]
        return [*given, *self.rehearsal]

    def contributions(self, room: float = 0.0) -> list[Contribution]:
        """`room` is the weight that the budget has time for, beside the main corpus."""
        return weighed(self.additions, self._relevances, self.split.train, room)

    def reweighed(
        self, completed: Sequence[Addition], planned: Sequence[Contribution]
    ) -> tuple[Contribution, ...]:
        """Now that the monolingual text is translated, and its relevance can be counted."""
        relevances = [
            self._relevance(each) if each.is_monolingual else old.relevance
            for each, old in zip(completed, planned, strict=True)
        ]
        main = self.split.train
        found = weighed(completed, relevances, main, sum(each.weight for each in planned))
        return tuple(
            new.model_copy(update={"count": old.count}) if each.is_monolingual else old
            for each, new, old in zip(completed, found, planned, strict=True)
        )

    def lexicon(
        self,
        own: Lexicon,
        additions: Sequence[Addition],
        manifest: Manifest,
        base: SavedModel | None,
    ) -> Lexicon:
        """The main corpus's, with the words that only the additions or the adapted model have."""
        lexicon = base.lexicon.extended(own) if base else own
        for addition, contribution in zip(additions, manifest.additions, strict=True):
            if addition.kind == "words":
                lexicon = lexicon.with_dictionary(
                    zip(addition.sources, addition.targets, strict=True)
                )
            elif contribution.relevance and contribution.helps and all(addition.shared):
                lexicon = lexicon.extended(self._links_of(addition).lexicon, trust=0.5)
        if base and not base.lexicon.words:  # these counts would doubt all else that it knows
            common = set(base.manifest.conventions.words.lower().split())
            terms = {word: its for word, its in lexicon.terms.items() if word not in common}
            lexicon = Lexicon(terms=terms, corrections=lexicon.corrections)
        if not manifest.run.holds_out:
            pairs = zip(self.split.train.sources, self.split.train.targets, strict=True)
            lexicon = replace(lexicon, corrections=[*lexicon.corrections, *pairs])
        return lexicon

    def _relevance(self, addition: Addition) -> float | None:
        """Its evidence on the dev set, as a share of the main corpus's, where that can be told."""
        has_pairs = addition.sources and addition.targets
        if not has_pairs or addition.kind in ("words", "rehearsal") or self.job != "sentences":
            return None
        own, its = (
            evidence(self._links_of(each), self.split.dev) for each in (self._main, addition)
        )
        return min(max(its / own, 0), 1) if own > 0 else None

    @cached_property
    def _relevances(self) -> list[float | None]:
        return list(map(self._relevance, self.additions))

    def _respelt(self, addition: Addition) -> Addition:
        main, sides = self.split.train, [addition.sources, addition.targets]
        for side, (texts, own) in enumerate(zip(sides, (main.sources, main.targets), strict=True)):
            rules = []
            if not addition.shared[side]:
                both = (each if side else each.reversed() for each in (addition, self._main))
                rules = learn_rules(*(self._links_of(each).lexicon for each in both))
            sides[side] = respelt(texts, rules, own)
        return replace(addition, sources=sides[0], targets=sides[1])

    def _links_of(self, addition: Addition) -> LinkedCorpus:
        """Linking takes seconds, so it is done once for each."""
        key = hash((*addition.sources, *addition.targets))
        if key not in self._links:
            self._links[key] = linked(addition, _SEED)
        return self._links[key]

    @property
    def _main(self) -> Addition:
        return Addition("", "extra", self.split.train.sources, self.split.train.targets)

    @cached_property
    def _links(self) -> dict[int, LinkedCorpus]:
        return {}
