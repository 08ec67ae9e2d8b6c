"""All that a run learns from: its main corpus and its additions, cut, respelt and weighed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from rennet.corpus.profile import sample
from rennet.corpus.split import Split
from rennet.folder import Contribution, Manifest, SavedModel
from rennet.text.lexicon import Lexicon, words_of
from rennet.training.data.additions import Addition, evidence, linked, weighed
from rennet.training.data.clauses import clauses, usual_length
from rennet.training.data.linked import LinkedCorpus
from rennet.training.data.respelling import Rewrite, in_words, learn_rules, respelt

_SEED = 1  # of the samples that are linked; every run of one corpus gets the same
_MANY_LONG = 0.3  # of an extra corpus's pairs, for them to be cut
_RULES_SAID = 6


@dataclass(frozen=True)
class Materials:
    """It follows from the files alone, so each rank, and a resumed run, arrives at the same."""

    split: Split
    given: Sequence[Addition] = ()
    notes: Sequence[str] = ()
    job: str = "sentences"
    rehearsal: Sequence[Addition] = ()
    is_prepared: bool = False  # a first stage is given the additions of its parent

    @property
    def additions(self) -> list[Addition]:
        return [*(each for each, _ in self._prepared), *self.rehearsal]

    @property
    def all_notes(self) -> list[str]:
        return [*self.notes, *(note for _, notes in self._prepared for note in notes)]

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
        lexicon = base.lexicon.adapted(own) if base else own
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
        if not self.split.holds_out:
            pairs = zip(self.split.train.sources, self.split.train.targets, strict=True)
            lexicon = replace(lexicon, corrections=[*lexicon.corrections, *pairs])
        return lexicon

    def _relevance(self, addition: Addition) -> float | None:
        """Its evidence on the dev set, as a share of the main corpus's, where that can be told."""
        has_pairs = addition.sources and addition.targets
        if not has_pairs or addition.kind in ("words", "rehearsal") or self.job != "sentences":
            return None
        own, its = self._own_evidence, evidence(self._links_of(addition), self.split.dev)
        return min(max(its / own, 0), 1) if own > 0 else None

    @cached_property
    def _own_evidence(self) -> float:
        return evidence(self._links_of(self._main), self.split.dev)

    @cached_property
    def _relevances(self) -> list[float | None]:
        return list(map(self._relevance, self.additions))

    @cached_property
    def _prepared(self) -> list[tuple[Addition, list[str]]]:
        is_due = self.job == "sentences" and not self.is_prepared
        return [self._prepare(a) if is_due and a.kind == "extra" else (a, []) for a in self.given]

    def _prepare(self, extra: Addition) -> tuple[Addition, list[str]]:
        """With pairs as long as the main corpus's, and in its spelling. Notes say what was done."""
        main, cut = self.split.train, self._cut(extra)
        source_rules, target_rules = self._rules(extra, 0), self._rules(extra, 1)
        notes = []
        if len(cut) > len(extra):
            notes += [
                f"{extra.name} has long pairs, so its {len(extra):,} are cut into {len(cut):,}."
            ]
        if rules := [*source_rules, *target_rules]:
            said = ", ".join(map(in_words, rules[:_RULES_SAID]))
            notes += [f"{extra.name} is respelt: {said}{' and more' * (len(rules) > _RULES_SAID)}."]
        sources = respelt(cut.sources, source_rules, main.sources)
        targets = respelt(cut.targets, target_rules, main.targets)
        ready = replace(cut, sources=sources, targets=targets)
        return ready.without(ready.overlap(self.split.dev, any)), notes

    def _cut(self, extra: Addition) -> Addition:
        """Pairs beyond the sample that is linked stay whole."""
        usual, some = usual_length(self.split.train.sources), sample(extra.sources)
        if sum(len(words_of(source)) > usual for source in some) < _MANY_LONG * len(some):
            return extra
        links, parts = (
            self._links_of(extra),
            [[p] for p in zip(extra.sources, extra.targets, strict=True)],
        )
        for row, pair in zip(links.rows, links.pairs, strict=True):
            parts[row] = clauses(pair._replace(source=extra.sources[row]), usual)
        sources, targets = map(list, zip(*chain.from_iterable(parts), strict=True))
        return replace(extra, sources=sources, targets=targets)

    def _rules(self, extra: Addition, side: int) -> list[Rewrite]:
        if extra.shared[side]:
            return []
        both = (each if side else each.reversed() for each in (extra, self._main))
        return learn_rules(*(self._links_of(each).lexicon for each in both))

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
