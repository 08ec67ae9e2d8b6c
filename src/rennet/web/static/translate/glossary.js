// Finding the terms of the dictionary that a model was trained with.

import { count, isUpper, size } from "../python/builtins.js";
import { patterns } from "../python/constants.js";
import { Span, byStart } from "../text/annotation.js";
import { plain } from "../text/writing.js";

const { _UNIT } = patterns("translate.glossary");

/** @param {string} text */
const spacedOut = (text) =>
  _UNIT
    .findall(text)
    .map((unit) => ` ${unit} `)
    .join("");

/** @param {string} text */
const key = (text) => spacedOut(plain(text).toLowerCase());

/**
 * The spans and, between them, the terms: as whole words, the longest first, and in any case.
 * @param {string} line @param {Span[]} spans @param {[string, string][]} entries
 */
export function addTerms(line, spans, entries) {
  const found = [...spans];
  const units = entries.length ? _UNIT.finditer(line) : [];
  const longest = Math.max(...entries.map(([source]) => _UNIT.findall(source).length));
  units.forEach(({ start }, first) => {
    for (const { end } of units.slice(first, first + longest).reverse()) {
      if (found.some((span) => span.start < end && start < span.end)) continue;
      const target = targetOf(line.slice(start, end), entries);
      if (target) found.push(new Span(start, line.slice(start, end), "term", target));
    }
  });
  return byStart(found);
}

/** An acronym is not the word that it happens to spell.
 * @param {string} source @param {[string, string][]} entries */
function targetOf(source, entries) {
  const alike = entries.filter(([term]) => key(term) === key(source));
  const spellings = new Map(alike.map(([term, target]) => [plain(term), target]));
  const other = [...spellings.keys()]
    .filter((term) => isUpper(source) || !isUpper(term))
    .sort()
    .pop();
  const target = spellings.get(other ?? "");
  return (
    spellings.get(plain(source)) ??
    (isUpper(source) && size(source) > 1 ? target?.toUpperCase() : target)
  );
}

/** Whether the output has each term as whole words, as often as the source has it.
 * @param {string} output @param {Span[]} terms */
export function holds(output, terms) {
  const forms = [output.replace(/^./u, (first) => first.toLowerCase()), output].map(spacedOut);
  const wanted = terms.map((term) => spacedOut(term.text));
  return wanted.every((term) =>
    forms.some((form) => form.split(term).length > count(wanted, term)),
  );
}
