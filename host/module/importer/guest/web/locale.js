// The engine has no locale data, and Intl's polyfills bring hundreds of megabytes of it. This is the
// American English that plugins mostly ask for. Any other locale or option throws.
import { unsupportedError, withUnsupported } from "#unsupported";

/** @typedef {Record<string, any>} Options */

/**
 * @param {string} what
 * @param {unknown} locale
 * @param {Options} others the options that the caller does not handle
 */
function refuseOthers(what, locale, others) {
  const other = locale && !/^en(-US)?$/.test(String(locale)) ? `the locale ${locale}` : Object.keys(others).find((name) => others[name] !== undefined);
  if (other) throw unsupportedError(`${what} with ${other}`);
}

export const numberMethods = {
  /** @this {number} @param {unknown} [locale] @param {Options} options */
  toLocaleString(locale, { minimumFractionDigits: fewest = 0, maximumFractionDigits: most = Math.max(fewest, 3), ...others } = {}) {
    refuseOthers("Number.toLocaleString", locale, others);
    if (!Number.isFinite(Number(this))) return String(this).replace("Infinity", "∞");
    // A half is rounded away from zero by the number's shortest spelling, where toFixed goes by its binary value.
    const nudged = /^-?\d+\.\d*5$/.test(String(this)) ? this * (1 + Number.EPSILON) : this;
    const [whole, fraction = ""] = nudged.toFixed(most).split(".");
    const digits = fraction.replace(/0+$/, "").padEnd(fewest, "0");
    return whole.replace(/\B(?=(\d{3})+$)/g, ",") + (digits && `.${digits}`);
  },
};

/** @param {Date} date */
const dayOf = (date) => `${date.getMonth() + 1}/${date.getDate()}/${date.getFullYear()}`;

/** @param {Date} date */
const timeOf = (date) => `${date.getHours() % 12 || 12}${date.toTimeString().slice(2, 8)} ${date.getHours() < 12 ? "AM" : "PM"}`;

/** @param {(date: Date) => string} format */
const dateMethod = (format) =>
  /** @this {Date} @param {unknown} [locale] @param {Options} options */
  function (locale, options = {}) {
    refuseOthers("Date.toLocaleString", locale, options);
    return Number.isNaN(this.getTime()) ? "Invalid Date" : format(this);
  };

export const dateMethods = {
  toLocaleDateString: dateMethod(dayOf),
  toLocaleTimeString: dateMethod(timeOf),
  toLocaleString: dateMethod((date) => `${dayOf(date)}, ${timeOf(date)}`),
};

/** ASCII's punctuation in the order of Unicode's collation, in which it comes before digits and letters. */
const punctuation = "\t\n\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

/** What to compare, in turn: letters, then accents, then case with lower first. @param {string} text @param {boolean} numeric */
function sortKeys(text, numeric) {
  const exact = (numeric ? text.replace(/\d+/g, (digits) => digits.padStart(40, "0")) : text).normalize("NFD");
  const accented = exact.toLowerCase().replace(/[^\p{L}\p{N}]/gu, (mark) => (punctuation.includes(mark) ? String.fromCharCode(punctuation.indexOf(mark)) : mark));
  return [accented.replace(/\p{M}/gu, ""), accented, exact.replace(/./gsu, (letter) => (letter === letter.toLowerCase() ? "0" : "1"))];
}

export const stringMethods = {
  /** @this {string} @param {string} other @param {unknown} [locale] @param {Options} options */
  localeCompare(other, locale, { numeric = false, sensitivity, ...others } = {}) {
    refuseOthers("String.localeCompare", locale, others);
    const [ours, theirs] = [this, other].map((text) => sortKeys(String(text), numeric));
    const levels = sensitivity === "base" ? 1 : sensitivity === "accent" ? 2 : 3;
    const level = ours.slice(0, levels).findIndex((key, i) => key !== theirs[i]);
    return level < 0 ? 0 : ours[level] < theirs[level] ? -1 : 1;
  },
};

export const Intl = withUnsupported("Intl", {});
