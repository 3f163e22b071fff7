import type { ComponentChildren, JSX } from "preact";
import type { Action } from "../api/hooks.js";
import { Icon, type IconName } from "./icon.js";

interface ButtonLook {
  kind?: "primary" | "danger" | "quiet";
  icon?: IconName;
  children: ComponentChildren;
}

interface Props extends ButtonLook {
  /** Without it, the button submits its form. */
  onClick?(): void;
  /** It keeps the keyboard's focus, which a disabled button would drop. */
  unavailable?: boolean;
}

export function Button({ kind, icon, onClick, unavailable, children }: Props): JSX.Element {
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={`button ${kind ?? ""}`}
      aria-disabled={unavailable}
      onClick={(event) => (unavailable ? event.preventDefault() : onClick?.())}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface LinkProps extends ButtonLook {
  href: string;
  download?: boolean;
  onClick?(event: Event): void;
}

export function LinkButton({ kind, icon, children, ...link }: LinkProps): JSX.Element {
  return (
    <a class={`button ${kind ?? ""}`} {...link}>
      {icon && <Icon name={icon} />}
      {children}
    </a>
  );
}

/** Acts at once, and says beside itself why that failed. */
export function ActionButton({ action, ...look }: ButtonLook & { action: Action<void> }): JSX.Element {
  return (
    <>
      <Button {...look} unavailable={action.isPending} onClick={() => action.mutate()} />
      <ActionError error={action.error} />
    </>
  );
}

export function ActionError({ error }: { error: Error | null }): JSX.Element | null {
  return (
    error && (
      <span class="text-bad small" role="alert">
        {error.message}
      </span>
    )
  );
}
