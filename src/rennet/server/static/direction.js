// Which way a text runs. A browser goes by the first letter, so a Latin name would turn Arabic round.

const SCRIPTS = ["Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg"];
const FROM_THE_RIGHT = new RegExp(SCRIPTS.map((script) => `\\p{sc=${script}}`).join("|"), "u");
const SHARE = 1 / 3; // of the words; where more run from the right, the text does, whatever its model's language

/** "rtl" or "ltr", for a text that is meant to be in the language with this code. */
export function directionOf(text, code) {
  const words = text.match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  const fromTheRight = words.filter((word) => FROM_THE_RIGHT.test(word)).length;
  const rtl = SCRIPTS.includes(scriptOf(code)) ? fromTheRight > 0 || !words.length : fromTheRight > SHARE * words.length;
  return rtl ? "rtl" : "ltr";
}

function scriptOf(code) {
  try {
    return new Intl.Locale(code.replaceAll("_", "-")).maximize().script;
  } catch { // a model may name its languages as it likes
    return null;
  }
}
