-- CreateTable
CREATE TABLE "Vote" (
    "id" UUID NOT NULL,
    "taskId" TEXT NOT NULL,
    "taskVersion" TEXT NOT NULL,
    "trials" TEXT NOT NULL,
    "publisher" TEXT NOT NULL,
    "cases" INTEGER NOT NULL,
    "body" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Vote_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Vote_taskId_taskVersion_idx" ON "Vote"("taskId", "taskVersion");
