import { execFile, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";

const run = promisify(execFile);
const ENVIRONMENT = resolve(".cache/interop");
/** Apart from Google's packages, so that neither side's pins hold the other at an old release. */
export const FRAMEWORKS = resolve(".cache/frameworks");
const pythonOf = (environment: string) => resolve(environment, "bin/python");
export const PYTHON = pythonOf(ENVIRONMENT);
/** Compiling Google's packages takes several times as long as loading them, so the bytecode is kept, away from our sources. */
export const BYTECODE = { PYTHONPYCACHEPREFIX: resolve(".cache/bytecode") };

async function createEnvironment(environment: string) {
  const python = process.env.PYTHON || "python3";
  try {
    await run(python, ["-c", "import sys; assert sys.version_info >= (3, 10), 'It is too old.'"]);
    await run(python, ["-m", "venv", "--clear", environment]);
  } catch (error) {
    throw new Error(
      `These tests need Python 3.10 or later with its venv module. Put python3 on PATH, or set PYTHON to its full path.\n${error.message}${error.stdout}`,
    );
  }
}

export async function installIn(environment: string, args: string[]) {
  const python = pythonOf(environment);
  if (!existsSync(python) || !existsSync(resolve(environment, "bin/pip"))) await createEnvironment(environment);
  // The packages have thousands of modules that no test imports.
  await run(python, ["-m", "pip", "install", "--quiet", "--no-compile", ...args]);
}

export const pipInstall = (...args: string[]) => installIn(ENVIRONMENT, args);

/** Brings a virtual environment up to the current releases, and returns a line with the version of each of `shown`. */
async function upgrade(environment: string, requirements: string[], shown: string[]) {
  await installIn(environment, ["--upgrade", "--upgrade-strategy", "eager", ...requirements]);
  const print =
    "import sys; from importlib.metadata import version\nfor name in sys.argv[1:]: print(name, version(name))";
  return (await run(pythonOf(environment), ["-c", print, ...shown])).stdout.trim();
}

export const installAdk = () => upgrade(ENVIRONMENT, ["-r", "test/interop/requirements.txt"], ["google-adk"]);

export const installFrameworks = (packages: string[]) =>
  upgrade(FRAMEWORKS, [...packages, "-r", "test/interop/frameworks/requirements.txt"], packages);

/** Runs a script of frameworks/ in `folder`, from which it can import. It too inherits no variable. */
export async function recordFramework(script: string, folder: string) {
  const env = {
    OTEL_RESOURCE_ATTRIBUTES: "service.version=1.4.0",
    LANGSMITH_TRACING: "false",
    PYTHONPATH: [folder, resolve("test/interop/agent")].join(delimiter),
    ...BYTECODE,
  };
  await run(pythonOf(FRAMEWORKS), [resolve("test/interop/frameworks", script)], { cwd: folder, env });
}

/** Runs the agent in `folder`. It inherits no variable, so no key, proxy or exporter of this machine's can reach it. */
export async function recordAgent(folder: string, settings: Record<string, string>, flags: string[]) {
  const env = {
    GEMINI_API_KEY: "none",
    OTEL_RESOURCE_ATTRIBUTES: "service.version=1.4.0",
    ...BYTECODE,
    ...settings,
  };
  await run(PYTHON, [resolve("test/interop/agent/record.py"), ...flags], { cwd: folder, env });
}

/** Runs a script in `folder`, with none of this machine's variables, and returns what it prints. */
export async function runPython(script: string, args: string[], folder: string) {
  return (await run(PYTHON, [resolve(script), ...args], { cwd: folder, env: BYTECODE })).stdout;
}

/** Starts a script that answers each line of JSON with one of `{ found }` or `{ error }`. */
export function startPython(script: string, folder: string) {
  const child = spawn(PYTHON, [resolve(script)], { cwd: folder, env: BYTECODE });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const complaints = text(child.stderr);
  // If it has died, the missing answer says why.
  child.stdin.on("error", () => {});
  return {
    async ask(...question: string[]) {
      child.stdin.write(`${JSON.stringify(question)}\n`);
      const { value, done } = await answers.next();
      const { found, error } = done ? { error: `${script} has ended.\n${await complaints}` } : JSON.parse(value);
      if (error) throw new Error(error);
      return found;
    },
    stop: () => void child.kill(),
  };
}
