// All that the person has made: the text, and the choices in its translations.
// Replies from the server are drawn through it and never change it, so no reply can lose a choice.
import { editBetween, isIntact, moved, samePlace } from "./places.js";
import { recall, remember } from "./tab.js";

const SPARE_CHOICES = 50; // kept for sentences that were changed or deleted, and may come back

class Draft {
  text = "";
  version = 0; // rises with each edit
  // Oldest first. A choice has its `model`'s name, its sentence's `place`, the `view` to show, the
  // spans that were `picked` in it, and the model's own translation, which it `replaces`.
  #choices = [];

  constructor(kept) {
    if (kept) ({ text: this.text, choices: this.#choices } = kept);
  }

  /** Take the text as it is after an edit, and give that edit. */
  edit(text, caret) {
    const edit = editBetween(this.text, text, caret);
    for (const choice of this.#choices) choice.place = moved(choice.place, edit);
    const stale = new Set(this.#choices.filter(({ place }) => !isIntact(place, text)).slice(0, -SPARE_CHOICES));
    this.text = text;
    this.version += 1;
    this.#keep(this.#choices.filter((choice) => !stale.has(choice)));
    return edit;
  }

  choose(choice) {
    this.#keep([...this.#choices, choice]);
  }

  undo(choice) {
    this.#keep(this.#choices.filter((each) => each !== choice));
  }

  /** The newest choice in a model's translation at any of these places. */
  lastChoice(model, places) {
    return this.#choices.findLast((choice) => choice.model === model && places.some((place) => samePlace(place, choice.place)));
  }

  /** A model's choices whose sentences are in the text, in its order and one for each sentence. */
  standingChoices(model) {
    const standing = this.#choices.filter((choice) => choice.model === model && isIntact(choice.place, this.text));
    const newest = new Map(standing.map((choice) => [choice.place.start, choice]));
    return [...newest.values()].sort((one, other) => one.place.start - other.place.start);
  }

  #keep(choices) {
    this.#choices = choices;
    remember("draft", { text: this.text, choices });
  }
}

export const draft = new Draft(recall("draft"));
