import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{apps,packages}/*/test/**/*.test.ts"],
    // Most tests wait for other processes, so even two cores have room for two files at once.
    maxWorkers: Math.min(availableParallelism(), 4),
    // Loading Prisma, Fastify and PGlite again for each file would take minutes.
    isolate: false,
    setupFiles: ["packages/tooling/src/after-each-file.js"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
