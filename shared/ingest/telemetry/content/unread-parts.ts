import type { Part } from "../../../core/model/message.js";
import { isRecord } from "../../../core/util/json.js";

/** The work of a hosted tool, or its sources. A judge is shown it, and the checks call nothing invented after it. */
const HOSTED =
  /^(?:grounding|(?:web_search|file_search|code_interpreter|image_generation|tool_search)_(?:call|output)|mcp_\w+|server_tool_\w+|\w+_tool_result|(?:web_)?search_result|executable_?code|code_?execution_?result|source(?:-\w+)?|builtin[-_]tool[-_]\w+)$/i;
/** These hold no call and no result. */
const HARMLESS =
  /^(?:omitted_media|.*(?:thinking|reasoning)(?:[-_]?content)?|item_reference|compaction|container_upload|tool_reference|step-start|cache[-_]?point|video_?metadata|media_?resolution|part_?metadata|notification)$/i;

/** A gap may name a type, and nothing that could be what someone said. */
export const TYPE_NAME = /^[A-Za-z_][\w.-]{0,59}$/;

/** The detail of the gap, if the part may hold a call, a result or evidence and was not understood. */
export function unreadDetail(part: Part): string | undefined {
  if (part.type !== "opaque" || HOSTED.test(part.kind) || HARMLESS.test(part.kind)) return undefined;
  if (isRecord(part.value) && Object.keys(part.value).every((key) => key === "type")) return undefined;
  const type = TYPE_NAME.test(part.kind) ? `the type ${part.kind}` : "an unknown type";
  return `A message has a part of ${type}, which lossmap does not read.`;
}
