import { agentStepSchema } from "@loopyard/contract";
import { damage, fuzz } from "@loopyard/tooling/fuzzing";
import fc from "fast-check";
import { expect, it } from "vitest";
import { ADAPTERS } from "../src/cli/index.ts";
import { StepStream } from "../src/cli/stream.ts";

const todos = [{ content: "Lex", status: "completed" }];
const used = (name, input, content) => [
  { type: "assistant", message: { content: [{ type: "tool_use", id: name, name, input }] } },
  { type: "user", message: { content: [{ type: "tool_result", tool_use_id: name, content }] } },
];
const claude = [
  { type: "system", subtype: "compact_boundary", session_id: "s" },
  { type: "assistant", message: { content: [{ type: "thinking", thinking: "Hm" }] } },
  ...used("TodoWrite", { todos }, [{ type: "text", text: "ok" }]),
  ...used("TaskCreate", { subject: "Parse" }, "Task #1"),
  ...used("TaskUpdate", { taskId: "1", status: "completed" }, "ok"),
  { type: "result", is_error: true, errors: ["no"] },
];
const command = { id: "0", type: "command_execution", command: "ls", aggregated_output: "a" };
const STREAMS = {
  "claude-code": claude,
  "qwen-code": claude,
  codex: [
    { type: "item.started", item: command, thread_id: "s" },
    { type: "item.completed", item: { ...command, status: "failed" } },
    { type: "item.updated", item: { type: "todo_list", items: todos } },
    { type: "turn.failed", error: { message: "no" } },
  ],
  "gemini-cli": [
    { type: "message", role: "assistant", content: "Hm", session_id: "s" },
    { type: "tool_use", tool_id: "0", tool_name: "write_todos", parameters: { todos } },
    { type: "tool_result", tool_id: "0", status: "success", output: "ok" },
    { type: "result", error: { message: "no" } },
  ],
  opencode: [
    { type: "text", part: { text: "Hm" }, sessionID: "s" },
    { type: "tool_use", part: { callID: "0", tool: "todowrite", state: { input: { todos } } } },
    { type: "error", error: { data: { message: "no" } } },
  ],
  "copilot-cli": [
    { type: "assistant.message", data: { content: "Yes", reasoningText: "Hm" } },
    { type: "tool.execution_start", data: { toolCallId: "0", toolName: "bash", arguments: {} } },
    { type: "tool.execution_complete", data: { toolCallId: "0", result: { content: "a" } } },
    { type: "session.error", data: { message: "no" } },
  ],
};

function read(reader, bytes, chunkSize) {
  const steps = [];
  const stream = new StepStream(reader, (step) => steps.push(step));
  for (let at = 0; at < bytes.length; at += chunkSize)
    stream.add(bytes.subarray(at, at + chunkSize));
  stream.end();
  return steps;
}

it.each(ADAPTERS)("makes steps that can be stored of any stream of $kind", ({ kind, reader }) => {
  const sound = Buffer.from(STREAMS[kind].map((event) => `${JSON.stringify(event)}\n`).join(""));
  expect(read(reader(undefined), sound, 50).length).toBeGreaterThan(3);
  return fuzz(200, [damage, fc.integer({ min: 7, max: 5000 })], (damaged, chunkSize) => {
    const bytes = damaged(sound);
    const first = reader(undefined);
    const steps = read(first, bytes, chunkSize);
    expect(steps).toEqual(read(reader(undefined), bytes, bytes.length));
    const memory = JSON.parse(JSON.stringify(first.memory?.() ?? null));
    for (const step of [...steps, ...read(reader(memory), sound, 50)]) agentStepSchema.parse(step);
  });
});

it("holds back only so much of a message that never ends", () => {
  const { reader } = ADAPTERS.find(({ kind }) => kind === "gemini-cli");
  const piece = { type: "message", role: "assistant", content: "x".repeat(2 ** 18) };
  const steps = read(
    reader(undefined),
    Buffer.from(`${JSON.stringify(piece)}\n`.repeat(9)),
    2 ** 16,
  );
  expect(steps.map(({ text }) => text.length / 2 ** 18)).toEqual([4, 4, 1]);
});
