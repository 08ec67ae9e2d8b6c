// Where a sentence stands in a text that is being edited.
//
// A place is { source, start, end, rank }, counted as JavaScript counts. It moves with edits before
// it. An edit inside it stretches it over the damage, and it closes on its sentence again as soon as
// that is restored. `rank` tells which of several equal sentences in the stretch is the right one.

export const placeAt = (source, start) => ({ source, start, end: start + source.length, rank: 0 });

export const isIntact = ({ source, start, end }, text) => end - start === source.length && text.startsWith(source, start);

export const samePlace = (one, other) => ["source", "start", "end", "rank"].every((name) => one[name] === other[name]);

/** What changed: `before` from `start` to `end` became `after` from `start` to `newEnd`. */
export function editBetween(before, after, caret) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  const growTail = (most) => {
    while (tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  };
  growTail(Math.min(shorter, after.length - caret)); // in repeated text, only the caret tells where the edit was
  while (head < shorter - tail && before[head] === after[head]) head += 1;
  growTail(shorter - head);
  return { before, after, start: head, end: before.length - tail, newEnd: after.length - tail };
}

/** The place after an edit. */
export function moved(place, edit) {
  const { source, start, end } = place;
  const growth = edit.newEnd - edit.end;
  const intact = isIntact(place, edit.before);
  const touched = intact ? edit.start < end && start < edit.end : edit.start <= end && start <= edit.end;
  if (!touched) {
    const pasted = start === end && find({ ...place, start: edit.start, end: edit.newEnd }, edit.after);
    return pasted || (edit.end <= start ? { ...place, start: start + growth, end: end + growth } : place);
  }
  const stretch = (margin) => {
    const from = Math.max(0, Math.min(start, edit.start) - margin);
    const rank = intact ? edit.before.slice(from, start).split(source).length - 1 : place.rank;
    return { source, start: from, end: Math.max(end, edit.end) + growth + margin, rank };
  };
  // Where a whole text is replaced, what the two have in common by chance may reach into the sentence.
  return find(stretch(intact ? source.length - 1 : 0), edit.after) ?? stretch(0);
}

/** The sentence's own place within a stretch of the text, or null. */
function find({ source, start, end, rank }, text) {
  const gaps = text.slice(start, end).split(source, rank + 2);
  return gaps.length > rank + 1 ? placeAt(source, start + gaps.slice(0, -1).join(source).length) : null;
}
