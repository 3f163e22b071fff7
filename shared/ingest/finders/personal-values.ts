import isEANModule from "validator/lib/isEAN.js";
import isIBANModule from "validator/lib/isIBAN.js";
import isIPModule from "validator/lib/isIP.js";
import isLuhnModule from "validator/lib/isLuhnNumber.js";
import { blankPlaceholders, type PersonalKind, placeholdersIn } from "../masking/placeholder.js";
import { isCalledOtherNumber } from "./number-labels.js";

const isEAN = isEANModule.default;
const [isIBAN, isIP, isLuhn] = [isIBANModule.default, isIPModule.default, isLuhnModule.default];

export interface PersonalValue {
  kind: string;
  value: string;
  /** It should not be shown in full even to its owner. */
  secret: boolean;
}

interface Detector {
  id: PersonalKind;
  kind: string;
  secret: boolean;
  pattern: RegExp;
  /** What every match holds, where `pattern` is slow because it tries every word. */
  sign?: RegExp;
  /** `before` is the text just ahead of the value. */
  accepts(value: string, before: string): boolean;
}

/** Mailboxes that belong to an organisation, not to a person. */
const ROLE_MAILBOX =
  /^(?:support|help\w*|info|contact|sales|service|customer[\w.-]*|care|billing|admin|hello|team|no-?reply|privacy|security|feedback|press|office|orders?|returns?|bookings?|reservations?|you|your[\w.-]*|user(?:name)?|name|email|example)@/i;

/** One long number in ten passes a card's checksum, so one that is presented as something else is left alone. */
const OTHER_NUMBER = /\b(?:order|tracking|invoice|reference|ticket|serial|imei|transaction|booking|id)\b[^.\n]{0,20}$/i;

/** In milliseconds, microseconds or nanoseconds since 1970. */
const TIMESTAMP = /^1[5-8]\d{11}(?:\d{3}){0,2}$/;

const PRODUCT_WORD = /\b(?:isbn|ean|upc|gtin|sscc|bar ?code|sku)(?:-?\d\d?)?s?\b(?![^.\n]*\bcard\b)[^.\n]{0,30}$/i;

/** A barcode or an ISBN has a checksum of its own, and passes a card's too one time in ten. */
function isProductCode(value: string, before: string): boolean {
  const digits = value.replace(/\D/g, "");
  // Of the cards that are as short as a barcode, Diners Club's and Maestro's start with these.
  const mayBeCard =
    /^3[0689]\d{12}$|^(?:5[0678]|6[37])\d{10}$/.test(digits) || /\bcard(?: number)?(?: is)?\W*$/i.test(before);
  return PRODUCT_WORD.test(before) || (!mayBeCard && isEAN(digits.padStart(13, "0")));
}

const DETECTORS: Detector[] = [
  {
    id: "email",
    kind: "an e-mail address",
    secret: false,
    pattern: /(?<![\w.+-])[\w.+-]{1,64}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}/g,
    sign: /@/,
    accepts: (value) => !ROLE_MAILBOX.test(value) && !/^git@|@\dx\.\w+$/.test(value),
  },
  {
    id: "iban",
    kind: "a bank account number",
    secret: false,
    pattern:
      /\b[A-Z]{2}\d\d(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4}){2,7}(?: [A-Z0-9]{1,3})?)\b|\b[a-z]{2}\d\d[a-z0-9]{11,30}\b/g,
    accepts: (value) => isIBAN(value),
  },
  {
    id: "card",
    kind: "a payment card number",
    secret: true,
    pattern: /(?<![\w.+-])(?:\d{12,19}|\d{4}(?:[ -]\d{4}){2}[ -]\d{1,7}|\d{4}[ -]\d{6}[ -]\d{4,5})(?![\w-]|\.\d)/g,
    accepts: (value, before) =>
      !TIMESTAMP.test(value) &&
      isLuhn(value) &&
      !isProductCode(value, before) &&
      !OTHER_NUMBER.test(before.replace(/^.*\bcard\b/is, "")),
  },
  {
    id: "ssn",
    kind: "a social security number",
    secret: true,
    pattern: /(?<![\w-])(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])/g,
    accepts: (_, before) => !OTHER_NUMBER.test(before),
  },
  {
    id: "ip",
    kind: "an IP address",
    secret: false,
    pattern: /(?<![\w.:])(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{1,4}(?::[\da-f]{0,4}){4,7})(?![\w:]|\.\d)/gi,
    sign: /\d\.\d|:[\da-f]{0,4}:/i,
    accepts: (value, before) => isIP(value) && !isImpersonalAddress(value) && !/\b(?:version|v)\W*$/i.test(before),
  },
  {
    id: "phone",
    kind: "a phone number",
    secret: false,
    pattern: /(?<![\w.,/#$€£-])\+?\(?\d[\d ().-]{5,20}\d(?: ?x\d{1,5})?(?![\w/]|[.,:]\d)/g,
    accepts: isPhone,
  },
];

/** Private, loopback and mask addresses, and those so round that they are a service's or a version's. */
function isImpersonalAddress(address: string): boolean {
  return /^(?:0|10|127|255|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01]))\.|^\d\.\d\.\d\.\d$/.test(address);
}

const PHONE_WORD =
  /\b(?:phone|telephone|tel|mobile|cell|fax|call(?:ed|ing)?|dial|text|sms|whatsapp|reach)\b[^.]{0,40}$/i;
const DATE_OR_TOLL_FREE =
  /^\d{4}-\d\d-\d\d|^\d\d?[.-]\d\d?[.-]\d{4}|^(?:\+?1[ .-]?)?\(?8(\d)\1\)?[ .-]?\d{3}[ .-]?\d{4}$/;

function isPhone(value: string, before: string): boolean {
  const digits = value.replace(/x\d+$/, "").replace(/\D/g, "").length;
  if (digits < 7 || digits > 15 || DATE_OR_TOLL_FREE.test(value) || OTHER_NUMBER.test(before)) return false;
  const isInternational = value.startsWith("+") && digits >= 10 && !/^\+\d+\.\d+$/.test(value);
  return isInternational || PHONE_WORD.test(before) || isGroupedLikePhone(value);
}

/** Digits in groups that are not those of an amount, a range, a decimal or a row of small numbers. */
function isGroupedLikePhone(value: string): boolean {
  const groups = value.replace(/ ?x\d+$/, "").match(/\d+/g) ?? [];
  if (groups.length < 2 || /\d\. |[ .-]{2}/.test(value) || groups.slice(1).some((group) => group.length < 2))
    return false;
  if (/^\(\d+\)|^0/.test(value)) return !/^0\.\d/.test(value);
  if (groups.length === 2) return /^\d{2,3} (?!19|20)\d{4,}$/.test(value);
  const isAmount = /^\d{1,3}(?:\.\d{3})+$|^\d(?: \d{3})+$| 000$|^\d{1,3}(?:\.\d{1,3}){3}$/.test(value);
  return !isAmount && !/^\d\d?(?: \d\d)+$|\..* | .*\./.test(value);
}

/** Each is held against those before it, so a text's first values have to speak for the rest. */
const MOST_VALUES = 200;

/** Personal data that its form gives away. Names and street addresses are left to a judge. */
export function personalValuesIn(text: string): PersonalValue[] {
  const found = maskedValuesIn(text).slice(0, MOST_VALUES);
  if (!/[\d@]/.test(text)) return found;
  for (const { kind, secret, pattern, sign, accepts } of DETECTORS) {
    if (sign && !sign.test(text)) continue;
    for (const { 0: value, index } of text.matchAll(pattern)) {
      if (found.length >= MOST_VALUES) return found;
      if (!accepts(value, text.slice(Math.max(0, index - 60), index))) continue;
      if (!found.some((other) => other.value.includes(value))) found.push({ kind, value, secret });
    }
  }
  return found;
}

/** A placeholder counts as the value that it stands for. */
function maskedValuesIn(text: string): PersonalValue[] {
  return placeholdersIn(text).flatMap(({ kind: id, value, index }) => {
    const detector = DETECTORS.find((each) => each.id === id);
    // It may have been masked for what another text calls it.
    const before = blankPlaceholders(text.slice(Math.max(0, index - 60), index)).replace(/^.*\bcard\b/is, "");
    const isOtherNumber = ["card", "ssn", "phone"].includes(id) && OTHER_NUMBER.test(before);
    return detector && !isOtherNumber ? [{ kind: detector.kind, value, secret: detector.secret }] : [];
  });
}

const EVERY_OTHER_WORD = new RegExp(`(?=${OTHER_NUMBER.source})\\w+`, "gi");

/** Replaces every such value. `lead` counts as standing before the text. */
export function replacePersonalValues(
  text: string,
  lead: string,
  replace: (kind: PersonalKind, value: string) => string,
): string {
  if (!/[\d@]/.test(text)) return text;
  return DETECTORS.reduce(
    (rest, { id, pattern, accepts }) =>
      rest.replace(pattern, (value: string, index: number) => {
        const before = (index < 60 ? lead : "") + blankPlaceholders(rest.slice(Math.max(0, index - 60), index));
        // A check doubts a number wherever an order is spoken of. Here it must be called the order's.
        const isOther = isCalledOtherNumber(before) && !value.startsWith("+");
        const near = isOther ? before : before.replace(EVERY_OTHER_WORD, "");
        return accepts(value, near) ? replace(id, value) : value;
      }),
    text,
  );
}
