import fc from "fast-check";

// Tests stay on loopback and never see the developer's own keys or settings.
for (const name of Object.keys(process.env)) {
  if (/^(LOSSMAP|OPENAI|GEMINI|GOOGLE|LANGFUSE|PHOENIX)_/.test(name) && name !== "LOSSMAP_SAMPLES")
    delete process.env[name];
}
process.env.METADATA_SERVER_DETECTION = "none";

fc.configureGlobal({ seed: 20261225, numRuns: 100 });
