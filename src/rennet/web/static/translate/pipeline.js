// A text's way through the model, as in `translate/pipeline.py`.

import { after, before, size, sum } from "../python/builtins.js";
import { patterns, strings } from "../python/constants.js";
import { mask } from "../text/annotation.js";
import { Truecaser } from "../text/casing.js";
import { Copies, intact, invents } from "../text/copies.js";
import { Lexicon } from "../text/lexicon.js";
import { NumberFormats } from "../text/numbers.js";
import { Postprocessor } from "../text/postprocessing.js";
import { Preprocessor } from "../text/preprocessing.js";
import { lostMarks } from "../text/structure.js";
import { spaced } from "../text/writing.js";
import { Tokenizer } from "../tokens/tokenizer.js";
import { Annotator } from "./annotator.js";
import { confidence, faultCost, loneWordAnswer } from "./confidence.js";
import { holds } from "./glossary.js";
import { RawTranslator } from "./raw.js";
import { Strangeness } from "./strangeness.js";

/** @import { ModelInput, Output, Segment, Span } from "../text/annotation.js" */

const { LETTER, WIDE_MARK } = patterns("text.writing");
const { HOLE } = strings("tokens.reserved");

/** @param {Span} span */
const isTerm = (span) => span.kind === "term";

export class Pipeline {
  /** @param {TextData} model @param {import("../engines/ensemble.js").Ensemble} engine */
  constructor(model, engine) {
    const { conventions } = (this.model = model);
    const lexicon = (this.lexicon = new Lexicon(model.lexicon));
    const [truecaser, formats] = [new Truecaser(model, lexicon), new NumberFormats(model.locales)];
    const tokenizer = new Tokenizer(model);
    this.raw = new RawTranslator(engine, tokenizer, model.search, (...texts) =>
      faultCost(lexicon, ...texts),
    );
    this.annotator = new Annotator(model, truecaser);
    this.copies = model.knows_slots ? new Copies(conventions, truecaser, formats) : null;
    this.preprocessor = new Preprocessor(model, truecaser);
    this.postprocessor = new Postprocessor(model, truecaser, formats);
    this.strangeness = new Strangeness(conventions, tokenizer, lexicon);
  }

  /** Its confidence is the mean of its segments', but one doubtful segment is enough.
   * @param {string} given @returns {Draft} */
  draft(given) {
    const { whole, segments } = this.annotator.annotate(given);
    const outputs = segments.map((segment) => this.translateSegment(segment));
    const parts = this.join(whole, segments, outputs);
    const [joined, sizes] = [
      parts.map((part) => part.text).join(""),
      segments.map(({ source }) => size(source)),
    ];
    return {
      text: this.model.sentences && joined.trim() ? joined : joined.replace(/^[ \t]+|[ \t]+$/g, ""),
      confidence: sizes.length
        ? sum(outputs.map((each, n) => each.confidence * sizes[n])) / sum(sizes)
        : 1,
      doubtful: parts.some((part) => part.doubtful),
      strange: outputs.some((output) => output.strange),
      parts,
    };
  }

  /** Terms, names, numbers and marks are left in place, and protected if the output loses one.
   * @param {Segment} segment @returns {Output} */
  translateSegment(segment) {
    this.translateAsides(segment);
    const needsLetter = this.model.sentences && !this.model.conventions.wordless;
    if (
      !(needsLetter ? LETTER.search(segment.masked) : segment.masked.replaceAll(HOLE, "").trim())
    ) {
      return this.postprocessor.withoutModel(segment);
    }
    const given = this.preprocessor.run(
      segment.source,
      segment.spans.filter((span) => !isTerm(span)),
    );
    const first = this.search(segment, given);
    if (first.strange) return first;
    const best = this.askLexicon(segment, given) ?? first;
    if (!this.fails(segment, given, best.text)) return best;
    this.translateAsides(segment);
    return this.search(segment, this.preprocessor.run(segment.source, segment.spans));
  }

  /** @param {Segment} segment @param {ModelInput} given @returns {Output} */
  search(segment, given) {
    const written = this.raw.translate(given.text);
    if (!segment.spans.some(isTerm) && this.strangeness.isStrange(written)) {
      return { ...this.postprocessor.withoutModel(segment), confidence: 0, strange: true };
    }
    return this.postprocessor.run(
      segment,
      given,
      written,
      confidence(this.model.conventions, this.lexicon, written),
    );
  }

  /** For a word alone, the corpus's own translation beats a guess. @param {Segment} segment @param {ModelInput} given */
  askLexicon(segment, given) {
    if (segment.spans.length) return null;
    const answer = loneWordAnswer(
      this.lexicon,
      this.model.conventions,
      this.raw.translate(given.text),
    );
    return (
      answer &&
      this.postprocessor.run(
        segment,
        given,
        this.raw.decode(given.text, answer.text),
        answer.chance,
      )
    );
  }

  /** Whether the output lacks a term, name, number or mark. If so, the segment now protects them.
   * @param {Segment} segment @param {ModelInput} given @param {string} output */
  fails(segment, given, output) {
    const names = ["plain", "uncapitalised"].includes(given.casing.style);
    const lost = /[^']/.test(this.model.conventions.marks) && lostMarks(segment.source, output);
    if (lost) segment.spans = this.annotator.spans(segment.source, true);
    const copies = this.copies?.find(segment, output, names) ?? [];
    const isWhole = !lost && holds(output, segment.spans.filter(isTerm)) && intact(output, copies);
    if (isWhole && !invents(output, copies, segment.source)) return false;
    segment.protect(copies.map((copy) => copy.span));
    return true;
  }

  /** Each on its own, so that neither it nor its sentence disturbs the other. @param {Segment} segment */
  translateAsides({ spans }) {
    for (const span of spans.filter(({ kind }) => kind === "aside")) {
      const inside = this.draft(span.source.slice(1, -1));
      span.text = span.source[0] + inside.text + span.source.slice(-1);
      span.confidence = inside.confidence;
    }
  }

  /**
   * The outputs, and what lies between them. After a wide mark such as 。 there is mostly no space.
   * @param {Segment} whole with the marks that the target may write differently
   * @param {Segment[]} segments @param {Output[]} outputs @returns {Part[]}
   */
  join(whole, segments, outputs) {
    /** @param {Segment} between */
    const kept = ({ source, spans }) => mask(source, spans, (span) => span.text);
    const parts = segments.flatMap(({ start, source }, n) => {
      const { text, links, confidence } = outputs[n];
      const [done, last] = [segments[n - 1]?.end ?? 0, before(outputs[n - 1]?.text ?? "")];
      const isSpacedMark = this.model.conventions.spaced_marks.includes(last);
      let gap = kept(whole.part(done, start));
      if (!gap && last && !spaced(before(whole.source, done))) {
        gap = (spaced(last) && spaced(after(text))) || isSpacedMark ? " " : "";
      } else if (WIDE_MARK.match(last) && !isSpacedMark) gap = gap.replace(/^ +$/, "");
      return [{ text: gap }, { text, source, links, doubtful: confidence < this.model.doubt }];
    });
    return [...parts, { text: kept(whole.part(segments.at(-1)?.end ?? 0, whole.source.length)) }];
  }
}
