/** How a command ended, to follow its name. `exitCode` is null when it timed out. */
export const endingOf = (exitCode: number | null, timeoutMs: number) =>
  exitCode === null ? `timed out after ${timeoutMs / 1000}s` : `exited with status ${exitCode}`;
