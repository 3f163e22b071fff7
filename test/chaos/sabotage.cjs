// Loaded into the built command, to bring a fault about at an exact write instead of after some time.
// SABOTAGE is {stage, at, fault}. Without a fault, it lists the stage of every write in the file writes.json.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { basename, dirname } = require("node:path");
const Database = require("libsql");

const { stage, at, fault } = JSON.parse(process.env.SABOTAGE);
const writes = [];
const stageOfTask = new Map();
let database;
let isDiskFull = false;

const FAULTS = {
  SIGKILL: () => process.kill(process.pid, "SIGKILL"),
  SIGINT: () => process.kill(process.pid, "SIGINT"),
  SIGTERM: () => process.kill(process.pid, "SIGTERM"),
  // The database can still change pages that it has, as on a real disk.
  "no room for files": () => {
    isDiskFull = true;
  },
  // SQLite takes this as "no more pages than now", and then fails just as on a full disk.
  "no room for the database": () => database.exec("PRAGMA max_page_count = 1"),
};

function beforeWrite(of) {
  writes.push(of);
  if (of === stage && writes.filter((each) => each === stage).length === at) FAULTS[fault]();
}

const { prepare } = Database.prototype;
Database.prototype.prepare = function (sql) {
  database = this;
  const statement = prepare.call(this, sql);
  const { run } = statement;
  statement.run = (values) => {
    if (sql.startsWith("UPDATE tasks")) {
      const task = JSON.parse(values.find((value) => String(value).startsWith("{")));
      stageOfTask.set(task.taskId, task.stage);
      beforeWrite(task.stage);
    } else if (sql.startsWith("UPDATE runs")) beforeWrite("report");
    else if (stageOfTask.size === 0) beforeWrite("trigger");
    return run.call(statement, values);
  };
  return statement;
};

function stageOfFile(path) {
  if (basename(dirname(path)) === "out") return "out";
  if (/runs.[^/\\]+.\d+$/.test(dirname(path))) return "report";
  return stageOfTask.size === 0 ? "trigger" : stageOfTask.get(basename(path).split(".")[0]);
}

const { linkSync } = fs;
const { open, writeFile } = fs.promises;
const pathOfHandle = new WeakMap();
// A blob is written as a draft and then linked to its name, so a fault here leaves the draft behind.
fs.linkSync = (draft, path) => {
  beforeWrite(stageOfFile(path));
  return linkSync(draft, path);
};
fs.promises.open = async (path, ...rest) => {
  const handle = await open(path, ...rest);
  pathOfHandle.set(handle, path);
  return handle;
};
fs.promises.writeFile = async (path, content) => {
  if (stageOfFile(pathOfHandle.get(path) ?? path) === "out") beforeWrite("out");
  if (!isDiskFull) return writeFile(path, content);
  await writeFile(path, "{");
  throw Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC" });
};
syncBuiltinESMExports();

if (!fault) process.on("exit", () => fs.writeFileSync("writes.json", JSON.stringify(writes)));
