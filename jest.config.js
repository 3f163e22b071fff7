const typescript = {
  extensionsToTreatAsEsm: [".ts", ".tsx"],
  moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
  transform: { "^.+\\.tsx?$": ["@swc/jest", { jsc: { parser: { syntax: "typescript" }, target: "es2022" } }] },
  modulePathIgnorePatterns: ["<rootDir>/dist/functions", "<rootDir>/.cache"],
  testEnvironment: "<rootDir>/test/support/sandbox.js",
  setupFilesAfterEnv: ["<rootDir>/test/support/environment.ts"],
};

/** The suites that need more than Node, each in its folder of test/. */
const SUITES = ["browser", "cloud", "interop", "phoenix", "python", "samples"];

export default {
  // Only a hang should reach it, however busy the machine is.
  testTimeout: 240_000,
  // `npm run test:long` runs these: what takes over a second or so, and most seeds of the simulations.
  testNamePattern: "^(?!.*\\[long\\])",
  // Most of the time goes to commands that the tests wait for, so every core gets a worker.
  maxWorkers: "100%",
  // Jest never frees a file's ES modules, and a heap of gigabytes slows every later file.
  workerIdleMemoryLimit: "1GB",
  projects: [
    {
      ...typescript,
      displayName: "node",
      testRunner: "<rootDir>/test/support/shared-modules.js",
      testMatch: ["<rootDir>/test/**/*.test.ts"],
      testPathIgnorePatterns: SUITES.map((suite) => `<rootDir>/test/${suite}/`),
    },
    ...SUITES.map((suite) => ({
      ...typescript,
      displayName: suite,
      testMatch: [`<rootDir>/test/${suite}/**/*.test.ts`],
    })),
  ],
};
