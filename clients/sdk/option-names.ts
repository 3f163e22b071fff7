/** The flags whose option is their name in camel case. */
const ALIKE = `home cloud out config metrics scope references tools buckets name mask keep-secrets max-unscored
  judge judge-url judge-price judge-tier judge-context concurrency votes budget embeddings embeddings-url
  rubrics-from failed-when failed-labels protocol instructions send-instructions repeats parallel max-turns
  agent-url agent-model user-model user-url user-price start-over`.split(/\s+/);

const OPTION_OF_FLAG = new Map([
  ...ALIKE.map((flag) => [flag, flag.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase())] as const),
  ["allow-bucket", "allowBuckets"],
  ["mask-field", "maskFields"],
  ["since", "filters.since"],
  ["until", "filters.until"],
  ["where", "filters.where"],
  ["id", "filters.ids"],
]);

/** What is quoted, and a command to type, match first and so stay as they are. */
const FLAG = /"[^"\n]*"|`[^`\n]*`|lossmap show RUN --out|(?<![^\s(])--([a-z-]+)(?: ((?:gemini|openai):[\w.-]*\w|2w))?/g;

/** Messages are shared with the command, whose flags a program cannot give. */
export function withOptionNames(message: string): string {
  return message.replace(FLAG, (whole, flag = "", example?: string) => {
    const option = OPTION_OF_FLAG.get(flag);
    if (!option) return whole;
    return example ? `\`${option}: "${example}"\`` : `\`${option}\``;
  });
}
