// A sentence that the console can show names no command or flag for what the console does itself. It has a code, and
// each client adds its own remedy: a command at a terminal or in a file, and a button in the console.

export type RemedyCode = "no_judge" | "incomplete" | "scope_differs" | "rubrics_differ";

/** By the code of a comparison's warning. */
export const COMMAND_REMEDIES = {
  incomplete: "`lossmap resume` completes a run.",
  scope_differs: "Run both with one --scope.",
  rubrics_differ: "To hold them to the same ones, run the new side with --rubrics-from BASE.",
};

export function hasRemedy(code: string): code is keyof typeof COMMAND_REMEDIES {
  return Object.hasOwn(COMMAND_REMEDIES, code);
}
