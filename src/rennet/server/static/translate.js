// Asks one model for translations, and gives them in the form that a panel draws.
import { address, post } from "./api.js";
import { draft } from "./draft.js";
import { key } from "./key.js";
import { placeAt } from "./places.js";
import { hopeless } from "./task.js";
import { cut, length } from "./text.js";

/** Each sentence has its `place` in the draft, its `targetStart` in `text` and its `views`, the best first. */
export const NOTHING = { text: "", sentences: [], explored: false };

export class Translator {
  #model;
  #settings;

  constructor(model, settings) {
    this.#model = model;
    this.#settings = settings;
  }

  async translateDraft(signal) {
    const { text } = draft;
    const [size, { charLimit, exploreCharLimit }] = [length(text), this.#settings];
    if (!text.trim()) return NOTHING;
    if (size > charLimit) {
      const [has, limit] = [size, charLimit].map((number) => number.toLocaleString("en"));
      throw hopeless(`The text has ${has} characters; the limit is ${limit}. Shorten it, or translate it as a file.`);
    }
    return size > exploreCharLimit ? this.#translateLong(text, signal) : this.#explore(text, signal);
  }

  nextWords(q, prefix, signal) {
    return this.#post("explore/next_words", { q, prefix }, signal);
  }

  continueFrom(q, prefix, signal) {
    return this.#post("explore/continue", { q, prefix }, signal);
  }

  saveCorrection(q, s) {
    return this.#post("suggest", { q, s, ...address(this.#model) });
  }

  async #explore(q, signal) {
    const reply = await this.#post("explore", { q }, signal);
    const sentences = reply.sentences.map(({ sourceStart, targetStart, views }) =>
      ({ place: placeAt(views[0].source, cut(q, 0, sourceStart).length), targetStart, views }));
    return { text: reply.translatedText, sentences, explored: true };
  }

  /**
   * A long text's translation comes in one piece. To find the chosen sentences in it, each stretch
   * of the text that ends with one is translated too: its translation ends where that sentence's does.
   */
  async #translateLong(q, signal) {
    const choices = draft.standingChoices(this.#model.name);
    const stretches = choices.map(({ place }, at) => q.slice(choices[at - 1]?.place.end ?? 0, place.end));
    const translate = async (texts) => (await this.#post("translate", { q: texts, ...address(this.#model) }, signal)).translatedText;
    const [text, translated] = await Promise.all([translate(q), choices.length ? translate(stretches) : []]);
    let end = 0;
    const sentences = choices.flatMap(({ place, replaces }, at) => {
      const stretch = translated[at].trim();
      const start = text.indexOf(stretch, end);
      if (start < 0) return [];
      end = start + stretch.length;
      if (!stretch.endsWith(replaces)) return [];
      return { place, targetStart: length(text.slice(0, end - replaces.length)), views: [{ text: replaces }] };
    });
    return { text, sentences, explored: false };
  }

  #post(path, fields, signal) {
    return post(path, { model: this.#model.name, api_key: key.value, ...fields }, signal);
  }
}
