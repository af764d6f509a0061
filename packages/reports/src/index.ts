export { hasReport, MAX_REPORT_BYTES, readReport } from "./read.ts";
export type { Report, ReportedTest } from "./report.ts";
export { BARE_TAP } from "./tap.ts";
