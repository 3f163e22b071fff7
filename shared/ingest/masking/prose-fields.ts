/** Finds fields, each a name and its value, in text that is not JSON. */
import { betweenPlaceholders } from "./placeholder.js";

/** `"key": "value"` in what is not JSON: a printed dictionary, or JSON that is cut short or stands in a sentence. A call that is written out keeps its name. */
const PRINTED_FIELD =
  /(?!"name"\s{0,9}:\s{0,9}"[\w.-]{1,100}"\s{0,9},\s{0,9}"(?:arguments|parameters|args)")(["'])([\w .-]{1,64})\\{0,3}\1 ?: ?(?:\\{0,3}"([^"\\]{1,1000})|'([^'\\]{1,1000})|(-?\d[\d.]{0,30}))/g;

/** `key: value` as a line of its own. One that goes on with another sentence is prose. */
const LABELLED_LINE = /^[ \t*-]{0,8}(\w[\w .-]{0,63}): ((?:(?![.?!] )[^\r\n]){1,100})$/gm;
/** In a URL, where escapes hide a value's form. */
const QUERY_FIELD = /[?&]([\w.-]{1,64})=([\w%+.@~-]{0,999}[\w%+~-])/g;

type Replace = (key: string, value: string) => string;

export function replacePrintedFields(text: string, replace: Replace): string {
  return betweenPlaceholders(text, (stretch) =>
    stretch.replace(PRINTED_FIELD, (all, _, key: string, double?: string, single?: string, digits?: string) => {
      const value = double ?? single ?? digits ?? "";
      return all.slice(0, -value.length) + replace(key, value);
    }),
  );
}

export function replaceLabelledLines(text: string, replace: Replace): string {
  return text.replace(
    LABELLED_LINE,
    (all, key: string, value: string) => all.slice(0, -value.length) + replace(key, value),
  );
}

/** `replace` is given the value without its escapes, which stay if it changes nothing. */
export function replaceQueryFields(text: string, replace: Replace): string {
  return text.replace(QUERY_FIELD, (all, key: string, encoded: string) => {
    const value = new URLSearchParams(`v=${encoded}`).get("v") ?? "";
    const replaced = replace(key, value);
    return replaced === value ? all : all.slice(0, -encoded.length) + replaced;
  });
}
