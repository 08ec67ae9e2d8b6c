// The first half of the pipeline: what in a text is to be translated, and what is to be kept.

import { patterns } from "../python/constants.js";
import { Segment, Span } from "../text/annotation.js";
import { Boundaries, segmentsOf } from "../text/sentences.js";
import { SpanFinder } from "../text/spans.js";
import { oneLine } from "../text/writing.js";
import { addTerms } from "./glossary.js";

const { _LINE, _RESERVED } = patterns("translate.annotator");

export class Annotator {
  /** @param {TextData} model @param {import("../text/casing.js").Truecaser} truecaser */
  constructor(model, truecaser) {
    this.lexicon = truecaser.lexicon;
    this.limit = model.limit;
    this.finder = model.sentences ? new SpanFinder(model, truecaser) : null;
    this.boundaries =
      this.finder && !model.conventions.several_sentences ? new Boundaries(model) : null;
  }

  /** The segments, and the whole text with the marks that the target may write differently.
   * @param {string} given */
  annotate(given) {
    const text = _LINE.sub(this.finder?.withoutLookalikes(given) ?? given, (line) =>
      oneLine(line.text),
    );
    const lines = _LINE
      .finditer(text)
      .map((line) => new Segment(line.start, line.text, this.spans(line.text)));
    const spans = lines.flatMap((line) => line.spans.map((span) => span.shifted(line.start)));
    return {
      whole: new Segment(
        0,
        text,
        spans.filter((span) => span.mark),
      ),
      segments: lines.flatMap((line) => segmentsOf(line, this.boundaries, this.limit)),
    };
  }

  /** In a word list, only our own reserved characters are protected. @param {string} line */
  spans(line, everyMark = false) {
    const spans =
      this.finder?.find(line, everyMark) ??
      _RESERVED.finditer(line).map((m) => new Span(m.start, m.text, "word"));
    return addTerms(line, spans, this.lexicon.termsIn(line));
  }
}
