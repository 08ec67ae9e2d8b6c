// The constants of a Python module. `web/scripts.py` sees which are asked for, and supplies them.

import { Pattern } from "./pattern.js";

/** @param {string} module @returns {Record<string, Pattern>} */
export const patterns = (module) =>
  new Proxy({}, { get: (_, name) => new Pattern(PYTHON[module][String(name)]) });

/** @type {(module: string) => Record<string, number>} */
export const numbers = (module) => PYTHON[module];

/** @type {(module: string) => Record<string, string>} */
export const strings = (module) => PYTHON[module];

/** Lists and dictionaries. @param {string} module */
export const tables = (module) => PYTHON[module];
