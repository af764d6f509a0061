import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const project = (name: string, workspaces: string, exclude: string[] = []) => ({
  extends: true as const,
  test: { name, include: [`${workspaces}/test/**/*.test.ts`], exclude },
});

export default defineConfig({
  test: {
    // Each has its own processes. One that has held PGlite is large, and so starts others slowly.
    projects: [
      project("cli", "apps/cli"),
      project("engine", "packages/*", ["packages/store/**"]),
      project("service", "{apps/*,packages/store}", ["apps/cli/**"]),
    ],
    // Most tests wait for other processes, so even two cores have room for two files at once.
    maxWorkers: Math.min(availableParallelism(), 4),
    // Loading Prisma, Fastify and PGlite again for each file would take minutes.
    isolate: false,
    // The projects share most sources, and each would otherwise transform them again.
    experimental: { fsModuleCache: true },
    setupFiles: ["packages/tooling/src/after-each-file.js"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
