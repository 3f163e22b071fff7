import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { narrow } from "../shell/address.js";

interface Props {
  name: string;
  label: string;
  placeholder: string;
  value: string | undefined;
  /** How many characters the API takes. */
  most?: number;
}

/** It applies on Enter or on leaving it, since half a word, id or date matches nothing. */
export function TypedFilter({ name, label, placeholder, value = "", most = 1024 }: Props): JSX.Element {
  const [draft, setDraft] = useState<string>();
  function apply(text: string): void {
    if (text.trim() !== value) narrow({ [name]: text.trim() });
    setDraft(undefined);
  }
  return (
    <input
      type="search"
      maxLength={most}
      aria-label={label}
      placeholder={placeholder}
      value={draft ?? value}
      onInput={({ currentTarget: { value } }) => (value ? setDraft(value) : apply(value))}
      onBlur={({ currentTarget }) => apply(currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key !== "Enter") return;
        // The list can stand inside a form, which Enter would send.
        event.preventDefault();
        apply(event.currentTarget.value);
      }}
    />
  );
}
