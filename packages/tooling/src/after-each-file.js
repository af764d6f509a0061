// Test files share a process, so each must leave it as it found it.
import { afterAll, vi } from "vitest";

afterAll(() => void vi.unstubAllEnvs());
