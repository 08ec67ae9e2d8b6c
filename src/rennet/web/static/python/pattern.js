// A Python regular expression, as `web/patterns.py` rewrote it, with Python's ways to use it.

import { after } from "./builtins.js";

export class Match {
  /** @param {RegExpExecArray} found @param {PatternData["groups"]} groups */
  constructor(found, groups) {
    this.found = found;
    this.groups = groups;
    this.text = groups[0] ? this.group(0) : found[0];
    this.start = groups[0] ? this.span(0)[0] : found.index;
    this.end = this.start + this.text.length;
  }

  /** A group that took no part is at -1. @param {string | number} name @returns {Stretch} */
  span(name) {
    const capture = this.groups[name].find((each) => this.found[each] !== undefined);
    return (capture && this.found.indices?.[capture]) || [-1, -1];
  }

  /** Empty for a group that took no part. @param {string | number} name */
  group(name) {
    return this.found.input.slice(...this.span(name));
  }

  /** The name of the first group that took part. */
  get kind() {
    return Object.keys(this.groups).find((name) => this.span(name)[0] >= 0);
  }
}

export class Pattern {
  /** Each is compiled when it is first used, since most never are. @type {Record<string, RegExp>} */
  compiled = {};

  /** @param {PatternData} data */
  constructor(data) {
    this.data = data;
  }

  /** @param {"anywhere" | "here" | "whole"} where @param {string} text @param {number} start */
  run(where, text, start) {
    const { source, flags, groups } = this.data;
    const expression = (this.compiled[where] ??= new RegExp(
      where === "whole" ? `(?:${source})$` : source,
      flags + (where === "anywhere" ? "dg" : "dy"),
    ));
    expression.lastIndex = start;
    const found = expression.exec(text);
    return found && new Match(found, groups);
  }

  /** @param {string} text */
  match(text, start = 0) {
    return this.run("here", text, start);
  }

  /** @param {string} text */
  fullmatch(text) {
    return this.run("whole", text, 0);
  }

  /** A pattern that runs backwards must end in `$`. @param {string} text */
  search(text, start = 0) {
    if (this.data.backwards) return this.match(text, text.length);
    return this.run("anywhere", text, start);
  }

  /** @param {string} text */
  finditer(text, start = 0, end = text.length) {
    const part = text.slice(0, Math.max(end, 0));
    const found = [];
    for (let match; (match = this.run("anywhere", part, start));) {
      found.push(match);
      start = match.end + (match.text ? 0 : after(part, match.end).length || 1);
    }
    return found;
  }

  /** @param {string} text */
  findall(text) {
    return this.finditer(text).map((match) => match.text);
  }

  /** @param {string} text @param {(match: Match) => string} replacement */
  sub(text, replacement) {
    let [result, done] = ["", 0];
    for (const match of this.finditer(text)) {
      result += text.slice(done, match.start) + replacement(match);
      done = match.end;
    }
    return result + text.slice(done);
  }
}

/** The source of a RegExp that matches just this text. @param {string} text */
export const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
