import type { Masking } from "../../core/model/masking.js";
import { isRecord, toJson } from "../../core/util/json.js";
import { identifiersIn } from "../finders/identifiers.js";
import { replacePersonalValues } from "../finders/personal-values.js";
import { structured } from "../telemetry/json-text.js";
import { digestOf, lengthOf, spellingOf, squash, variantOf } from "./digests.js";
import { replaceNumbers } from "./numbers.js";
import {
  blankPlaceholders,
  isPlaceholder,
  type Kind,
  PLACEHOLDER,
  placeholderOf,
  placeholdersBelow,
} from "./placeholder.js";
import { replaceLabelledLines, replacePrintedFields, replaceQueryFields } from "./prose-fields.js";
import { repeatMasker } from "./repeats.js";
import { type Seal, sealWith } from "./seal.js";
import { hasForm, replaceSecrets, TOKEN_FORM } from "./secrets.js";
import { Signs } from "./signs.js";
import { isFrame, isSchema, labelOf } from "./structure.js";

/** A file in base64, in which nothing can be found. */
const isEncoded = (text: string): boolean =>
  /^data:[^,]{0,200};base64,/.test(text) || (text.length >= 200 && !/[^\w+/=-]/.test(text));

/** A key can be long enough to look like such a file. */
const LONGEST_KEY = 600;

/** `framed` is a provider's or a producer's record, with data somewhere inside. A `schema` holds no field's value. */
export type Shape = "data" | "framed" | "schema";

/** A shorter secret, such as a card's security code, is as often a count or a house number. */
const SHORTEST_REPEATED_SECRET = 4;

interface Place {
  shape: Shape;
  key: string;
  /** Set inside a field that is masked whole. */
  whole?: "named" | "secret";
}

/** Replaces values with placeholders. With one key, a value has one placeholder. */
export class Masker {
  /** Whether it masks all personal data, and not secrets alone. */
  readonly isPersonal: boolean;
  readonly #key: string;
  readonly #masking: Masking;
  readonly #named: Set<string>;
  readonly #maskRepeats: ((text: string) => string) | undefined;
  #signs = new Signs();
  #seal: Seal | undefined;
  #plain: Masker = this;
  #noted: Map<string, string> | undefined;

  constructor(key: string, masking: Masking, maskRepeats?: (text: string) => string) {
    this.isPersonal = masking.level !== "secrets";
    this.#key = key;
    this.#masking = masking;
    this.#named = new Set(masking.fields.map(squash));
    this.#maskRepeats = maskRepeats;
  }

  /** One that also masks, in any text, the values that are masked somewhere in `masked`. Undefined if none is. */
  withValuesOf(masked: unknown): Masker | undefined {
    const placeholders = placeholdersBelow(masked).filter(({ kind, digest }) =>
      // An e-mail address is found wherever it stands.
      kind === "email" || kind === "data" ? false : this.isPersonal || lengthOf(digest) >= SHORTEST_REPEATED_SECRET,
    );
    if (placeholders.length === 0) return undefined;
    const areUnspaced = !this.isPersonal && placeholders.every(({ kind }) => kind !== "text");
    const masker = new Masker(this.#key, this.#masking, repeatMasker(this.#key, placeholders, areUnspaced));
    masker.#plain = this.#plain;
    masker.#signs = this.#signs;
    return masker;
  }

  /** One that notes in `values` what each placeholder stands for, for a caller that must give the value back. */
  noting(values: Map<string, string>): Masker {
    const masker = new Masker(this.#key, this.#masking);
    masker.#noted = values;
    return masker;
  }

  /** Whether it masks fields that someone has named. */
  get hasFields(): boolean {
    return this.#named.size > 0;
  }

  get seal(): Seal {
    this.#seal ??= sealWith(this.#key);
    return this.#seal;
  }

  /** A conversation's id, which must come out the same whatever else the conversation holds. */
  id(id: string): string {
    return this.#plain.text(id, this.isPersonal ? "" : "id");
  }

  /** Any JSON value, and the JSON inside its strings. It is the same object if nothing in it is masked. */
  value<Value>(value: Value, shape: Shape = "data"): Value {
    const isClean = !this.isPersonal && !this.#maskRepeats && !this.#signs.areBelow(value, shape === "schema");
    return isClean ? value : (this.#walk(value, { shape, key: "" }) as Value);
  }

  /** Prose. `label` is the name of the field that holds it. */
  text(text: string, label = ""): string {
    const masked = this.#mayHoldValue(text, label) ? this.#byForm(text, label) : text;
    return this.#maskRepeats?.(masked) ?? masked;
  }

  /** The whole value of a named field. */
  field(value: string, label = ""): string {
    if (squash(value) === "") return value;
    const found = this.text(value.trim(), label);
    return blankPlaceholders(found) === "*".repeat(found.length)
      ? found
      : this.#placeholder(kindOf(value.trim()), value.trim());
  }

  /** An address may start with its owner's id, which an agent may use. The id then has a placeholder of its own. */
  #personal(kind: Kind, value: string): string {
    const mailbox = kind === "email" ? value.slice(0, value.indexOf("@")) : "";
    const hasId = kindOf(squash(mailbox)) === "id";
    return (hasId ? this.#placeholder("id", mailbox) : "") + this.#placeholder(kind, value);
  }

  #placeholder(kind: Kind, value: string): string {
    if (isPlaceholder(value)) return value;
    const placeholder = placeholderOf(kind, digestOf(this.#key, spellingOf(value, kind), variantOf(value, kind)));
    this.#plain.#noted?.set(placeholder, value);
    return placeholder;
  }

  #mayHoldValue(text: string, label: string): boolean {
    return this.isPersonal || this.#signs.fieldOf(label).hasSign || this.#signs.areIn(text);
  }

  #byForm(text: string, label: string): string {
    const lead = text.startsWith("+") ? "" : this.#signs.fieldOf(label).lead;
    const withoutSecrets = replaceSecrets(text, (secret) => this.#placeholder("secret", secret));
    const masked = replaceNumbers(withoutSecrets, lead, (kind, value) => this.#placeholder(kind, value));
    return this.isPersonal ? replacePersonalValues(masked, lead, (kind, value) => this.#personal(kind, value)) : masked;
  }

  /** Where only secrets are masked, a field's name is not enough: its value must look like one too. */
  #wholeFor(key: string, parent: string, value: unknown): Place["whole"] {
    const { squashed, secretForm } = this.#signs.fieldOf(key);
    if (secretForm && this.isPersonal) return "secret";
    const form = squashed === "token" ? TOKEN_FORM : secretForm;
    if (form && [value].flat().some((each) => typeof each !== "object" && hasForm(String(each).trim(), form)))
      return "secret";
    if (!this.hasFields) return undefined;
    return this.#named.has(squashed) || this.#named.has(this.#signs.fieldOf(parent).squashed + squashed)
      ? "named"
      : undefined;
  }

  #walk(value: unknown, place: Place): unknown {
    if (typeof value === "string") return this.#string(value, place);
    if (typeof value === "number" || typeof value === "bigint") {
      const digits = String(value);
      // What is not whole is an amount, however much its digits look like a phone's.
      const masked = place.whole || !digits.includes(".") ? this.#string(digits, place) : digits;
      return masked === digits ? value : masked;
    }
    if (Array.isArray(value)) {
      const items = value.map((item) => this.#walk(item, place));
      return items.some((item, index) => item !== value[index]) ? items : value;
    }
    return isRecord(value) ? this.#record(value, place) : value;
  }

  #record(record: Record<string, unknown>, place: Place): unknown {
    const shape = place.shape === "framed" && isSchema(record) ? "schema" : place.shape;
    const keys = Object.keys(record);
    let entries: [string, unknown][] | undefined;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index] ?? "";
      const [item, field] = [record[key], this.#signs.fieldOf(key)];
      const isFramed = field.mayBeFrame && shape !== "data" && !place.whole && isFrame(record, key, place.key);
      const label = labelOf(record, key, place.key);
      const wholeFor = (name: string): Place["whole"] => this.#wholeFor(name, place.key, item);
      const isData = shape !== "schema" && !isFramed;
      const whole =
        place.whole ?? (isData ? (wholeFor(key) ?? (label === key ? undefined : wholeFor(label))) : undefined);
      // The frame's words stay, even where a masked value is the same word. Its key may be data's too, so forms count.
      const stays = isFramed && typeof item === "string" && /^[\w./-]*$/.test(item);
      const masked = stays ? item : this.#walk(item, { shape, key: label, whole });
      const maskedKey = field.mayBeValue ? this.text(key) : key;
      if (masked === item && maskedKey === key) continue;
      entries ??= Object.entries(record);
      entries[index] = [maskedKey, masked];
    }
    return entries ? Object.fromEntries(entries) : record;
  }

  #string(text: string, place: Place): string {
    if (place.whole === "secret") return text.trim() ? this.#secret(text.trim()) : text;
    if (place.whole) return this.field(text, place.key);
    const mayHoldValue = this.#mayHoldValue(text, place.key);
    if (!mayHoldValue && !this.#maskRepeats) return text;
    // An object's address holds no credential, and must stay readable.
    if (!this.isPersonal && /^gs:\/\/\S+$/.test(text)) return text;
    if (isEncoded(text)) {
      if (this.isPersonal) return this.#placeholder("data", text);
      if (text.length > LONGEST_KEY) return text;
    }
    const parsed = /^\s*[[{"]/.test(text) ? structured(text) : undefined;
    if (parsed === undefined) {
      const withoutFields = mayHoldValue ? this.#fieldsInProse(text) : text;
      const masked = this.text(withoutFields, place.key);
      // Instructions may speak of passwords. A number at the start may be masked under another field's name.
      if (masked === text && mayHoldValue && !/^.{0,60}\d{3}|^\S*$/s.test(text)) this.#signs.noteClean(text);
      return masked;
    }
    const masked = this.#walk(parsed, place);
    return masked === parsed ? text : toJson(masked);
  }

  /** The kind tells the search for its repeats that this one has spaces in it. */
  #secret(value: string): string {
    const token = /^(?:basic|bearer|token) (\S+)$/i.exec(value)?.[1];
    if (token && !this.isPersonal) return value.slice(0, -token.length) + this.#placeholder("secret", token);
    return this.#placeholder(!this.isPersonal && /^[\w ]+ \w+$/.test(value) ? "text" : "secret", value);
  }

  #fieldsInProse(text: string): string {
    const printed = replacePrintedFields(text, (key, value) => {
      const whole = this.#wholeFor(key, "", value);
      return whole ? this.#string(value, { shape: "data", key, whole }) : value;
    });
    const labelled = !this.hasFields
      ? printed
      : replaceLabelledLines(printed, (key, value) =>
          this.#wholeFor(key, "", value) === "named" && !PLACEHOLDER.test(value) ? this.field(value, key) : value,
        );
    return replaceQueryFields(labelled, (key, value) => {
      const whole = key === "token" && this.isPersonal ? "secret" : this.#wholeFor(key, "", value);
      return whole ? this.#string(value, { shape: "data", key, whole }) : this.text(value, key);
    });
  }
}

/** The checks go by it to tell what the agent may have taken from a value that they cannot see. */
function kindOf(value: string): Kind {
  if (/^-?\d{1,6}$|^-?\d+\.\d+$/.test(value)) return "number";
  if (identifiersIn(value.slice(0, 100))[0]?.value === value) return "id";
  if (/^[\d/.+-]+$/.test(value)) return "digits";
  return /[\d@[]/.test(value) ? "mixed" : "text";
}
