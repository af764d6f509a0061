// Apart from the statistics, so that the API loads nothing that runs a program.
export { hasSolution as canJudge } from "@loopyard/grader";
export type { Driver } from "./driver.ts";
export { poll } from "./poll.ts";
export { type Count, countVotes } from "./tally.ts";
