// Installs Phoenix and the agents, and runs the suite in a network namespace that has only loopback.
import { execFileSync, spawnSync } from "node:child_process";
import { readlinkSync } from "node:fs";
import { PACKAGES } from "../interop/frameworks/manual.js";
import { FRAMEWORKS, installIn } from "../interop/python.js";
import { ENVIRONMENT, OUTER_NAMESPACE, PHOENIX, PYTHON } from "./server.js";

// uv takes seconds for what takes pip minutes.
await installIn(ENVIRONMENT, ["uv"]);
const uv = (...args: string[]) =>
  execFileSync(PYTHON, ["-m", "uv", "--quiet", "--system-certs", ...args], { stdio: "inherit" });
uv("pip", "install", "--python", PYTHON, ...PHOENIX);
uv("venv", "--seed", "--allow-existing", "--python", PYTHON, FRAMEWORKS);
uv("pip", "install", "--python", FRAMEWORKS, ...PACKAGES, "-r", "test/interop/frameworks/requirements.txt");

const suite = 'ip link set lo up && exec npm run jest -- --selectProjects phoenix --runInBand "$@"';
const asRoot = process.getuid() === 0 ? [] : ["--map-root-user"];
const { status, error } = spawnSync(
  "unshare",
  ["--net", ...asRoot, "sh", "-c", suite, "sh", ...process.argv.slice(2)],
  {
    stdio: "inherit",
    env: { ...process.env, [OUTER_NAMESPACE]: readlinkSync("/proc/self/ns/net") },
  },
);
if (error) console.error("This suite needs Linux, with unshare and ip: Phoenix listens on every interface.");
process.exitCode = status ?? 1;
