// The data that `web/description.py` and `web/scripts.py` write.

/** The Python constants that the modules ask for, by module and name. */
declare const PYTHON: Record<string, Record<string, any>>;

interface PatternData {
  source: string;
  flags: string;
  groups: Record<string, number[]>;
  backwards: boolean;
}

interface Language {
  tag: string;
  name: string;
  dir: "ltr" | "rtl";
}

/** A direction names its files. Two directions may name the same one. */
interface Direction {
  source: Language;
  target: Language;
  keys: string[];
  text: string;
  members: { start: string; step: string }[];
}

interface Description {
  version: string;
  directions: Direction[];
  /** The size of each file, in bytes. */
  files: Record<string, number>;
}

/** The files as they are stored, by name. */
type Files = Record<string, Uint8Array<ArrayBuffer>>;

type Case = "usual" | "lower" | "kept";

interface Conventions {
  several_sentences: boolean;
  wordless: boolean;
  abbreviations: string[];
  stop: string;
  characters: string;
  ordinary: string[];
  marks: string;
  target_quotes: string;
  spaced_marks: string;
  source_case: Case;
  target_case: Case;
  passes_capital: boolean;
  source_titles: boolean;
  words: string;
  target_names: string;
  copies_numbers: boolean;
  copies_names: boolean;
  translated_names: string;
  confidence: number[];
}

interface Search {
  beam: number;
  length_penalty: number;
  coverage_penalty: number;
  length_floor: number;
  length_ratio: number;
}

interface VocabularyData {
  units: string[];
  cut: "subwords" | "words" | "spaces" | "letters" | "characters";
}

interface LexiconData {
  borrows: boolean;
  words: Record<string, [spelling: string, seen: number, translation: string, chance: number]>;
  source_stems: Record<string, [weight: number, partners: string]>;
  target_stems: Record<string, [weight: number, partners: string]>;
  terms: Record<string, [source: string, target: string][]>;
}

/** How a language writes a long number, with a 1 for each digit, and its decimal point. */
interface Separators {
  grouped: string;
  point: string;
}

interface Locales {
  date: PatternData;
  source_months: Record<string, number>;
  target_months: Record<string, number>;
  /** By `month-day`: the target's date without a year, and with `{year}`. */
  days: Record<string, [string, string]>;
  separators: [source: Separators, target: Separators];
}

/** What sentencex answers for the source language. */
interface SentenceEnds {
  abbreviations: string[];
  before_lower_case: boolean;
  after_number: boolean;
}

/** The file that a direction names as its `text`: all but the networks. */
interface TextData {
  sentences: boolean;
  limit: number;
  knows_slots: boolean;
  doubt: number;
  /** What the output of a source In Title Case gets. */
  title_style: "title" | "plain";
  conventions: Conventions;
  search: Search;
  text: { preparation: "none" | "tutorial"; fold: string; copying: boolean; truecasing: boolean };
  source: VocabularyData;
  target: VocabularyData;
  lexicon: LexiconData;
  unseen: PatternData;
  sentence_ends: SentenceEnds;
  locales: Locales | null;
}

/** From one place in a text, and up to another. */
type Stretch = [start: number, end: number];

/** A word of a translation, and its source. */
interface Link {
  word: Stretch;
  source: Stretch;
}

/** A segment's translation, or the text between two, which has no `source`. */
interface Part {
  text: string;
  source?: string;
  links?: Link[];
  doubtful?: boolean;
}

interface Draft {
  text: string;
  confidence: number;
  doubtful: boolean;
  /** Some of it does not look like the source language, and was left as it is. */
  strange: boolean;
  parts: Part[];
}
