import type { Handler } from "../../shared/engine/tasks/handler.js";
import { reportRun } from "./report-run.js";
import { reportShard } from "./report-shard.js";
import { planWriteBack, writeBack } from "./write-back.js";

export const REPORT_HANDLERS: Handler[] = [reportShard, planWriteBack, writeBack, reportRun];
