
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE TYPE public."DeliveryStatus" AS ENUM (
    'pending',
    'delivered',
    'failed'
);
CREATE TYPE public."Role" AS ENUM (
    'viewer',
    'submitter',
    'admin'
);
CREATE TYPE public."RunStatus" AS ENUM (
    'queued',
    'running',
    'paused',
    'finished',
    'cancelled'
);
CREATE TYPE public."TrialStatus" AS ENUM (
    'queued',
    'running',
    'scored',
    'errored',
    'cancelled'
);
CREATE FUNCTION public.recount_run() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO "Recount" ("trialId") SELECT id FROM "Trial" WHERE "runId" = NEW.id ORDER BY position;
    RETURN NULL;
END
$$;
CREATE FUNCTION public.recount_trial() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO "Recount" ("trialId") VALUES (coalesce(NEW.id, OLD.id));
    RETURN NULL;
END
$$;
CREATE FUNCTION public.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public."AuditEntry" (
    id bigint NOT NULL,
    at timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "tokenId" text,
    actor text,
    address text,
    action text NOT NULL,
    target text,
    status integer NOT NULL,
    reason text
);
CREATE SEQUENCE public."AuditEntry_id_seq"
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."AuditEntry_id_seq" OWNED BY public."AuditEntry".id;
CREATE TABLE public."Calibration" (
    key text NOT NULL,
    graph text NOT NULL,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public."Charge" (
    id uuid NOT NULL,
    at timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "runId" uuid NOT NULL,
    "trialId" uuid NOT NULL,
    model text NOT NULL,
    input double precision NOT NULL,
    "cacheRead" double precision NOT NULL,
    "cacheWrite" double precision NOT NULL,
    output double precision NOT NULL,
    "costUsd" double precision,
    estimated boolean NOT NULL
);
CREATE TABLE public."Collection" (
    id uuid NOT NULL,
    report text NOT NULL,
    "startedAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "silentAt" timestamp(3) with time zone
);
CREATE TABLE public."CountedTrial" (
    "trialId" uuid NOT NULL,
    setup text NOT NULL,
    "taskId" text NOT NULL,
    "taskVersion" text NOT NULL,
    "runId" uuid,
    body text NOT NULL
);
CREATE TABLE public."Delivery" (
    id uuid NOT NULL,
    number integer NOT NULL,
    "runId" uuid NOT NULL,
    url text NOT NULL,
    type text NOT NULL,
    body text NOT NULL,
    status public."DeliveryStatus" DEFAULT 'pending'::public."DeliveryStatus" NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    "lastError" text,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "nextAttemptAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP
);
CREATE SEQUENCE public."Delivery_number_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Delivery_number_seq" OWNED BY public."Delivery".number;
CREATE TABLE public."Event" (
    "trialId" uuid NOT NULL,
    seq integer NOT NULL,
    type text NOT NULL,
    version integer NOT NULL,
    at timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    body text NOT NULL
);
CREATE TABLE public."FormerScore" (
    id integer NOT NULL,
    "trialId" uuid NOT NULL,
    "taskVersion" text NOT NULL,
    manifest text,
    outcome text NOT NULL
);
CREATE SEQUENCE public."FormerScore_id_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."FormerScore_id_seq" OWNED BY public."FormerScore".id;
CREATE TABLE public."Grant" (
    id integer NOT NULL,
    "taskId" text NOT NULL,
    "taskVersion" text NOT NULL,
    word text NOT NULL,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE SEQUENCE public."Grant_id_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Grant_id_seq" OWNED BY public."Grant".id;
CREATE TABLE public."ImageUse" (
    key text NOT NULL,
    "taskId" text NOT NULL,
    "taskVersion" text NOT NULL
);
CREATE TABLE public."Installation" (
    id integer NOT NULL,
    key text NOT NULL
);
CREATE TABLE public."MonthSpend" (
    "tokenId" text NOT NULL,
    month text NOT NULL,
    tokens double precision NOT NULL,
    "costUsd" double precision NOT NULL
);
CREATE TABLE public."MonthlyCap" (
    "tokenId" text NOT NULL,
    "costUsd" double precision NOT NULL
);
CREATE TABLE public."PreparedImage" (
    key text NOT NULL,
    "imageId" text NOT NULL,
    archive text,
    "lastUsedAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public."ProviderPlace" (
    id uuid NOT NULL,
    number bigint NOT NULL,
    provider text NOT NULL,
    "trialId" uuid NOT NULL,
    fence integer NOT NULL
);
CREATE SEQUENCE public."ProviderPlace_number_seq"
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."ProviderPlace_number_seq" OWNED BY public."ProviderPlace".number;
CREATE TABLE public."Recount" (
    id bigint NOT NULL,
    "trialId" uuid NOT NULL
);
CREATE SEQUENCE public."Recount_id_seq"
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Recount_id_seq" OWNED BY public."Recount".id;
CREATE TABLE public."Run" (
    id uuid NOT NULL,
    number integer NOT NULL,
    name text,
    status public."RunStatus" DEFAULT 'queued'::public."RunStatus" NOT NULL,
    spec text NOT NULL,
    pool text NOT NULL,
    sandbox text,
    concurrency integer,
    priority integer DEFAULT 0 NOT NULL,
    "importedAt" timestamp(3) with time zone,
    "submitterId" text,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "cancelRequestedAt" timestamp(3) with time zone,
    "endedAt" timestamp(3) with time zone,
    "idempotencyKey" text,
    "pauseReason" text,
    "requestHash" text,
    webhook text,
    "servedAt" timestamp(6) with time zone,
    "acceptedAt" timestamp(3) with time zone
);
CREATE TABLE public."RunAgent" (
    "runId" uuid NOT NULL,
    "position" integer NOT NULL,
    name text NOT NULL,
    version text NOT NULL,
    simulated boolean NOT NULL,
    settings text NOT NULL
);
CREATE TABLE public."RunSpend" (
    "runId" uuid NOT NULL,
    tokens double precision NOT NULL,
    "costUsd" double precision NOT NULL
);
CREATE SEQUENCE public."Run_number_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Run_number_seq" OWNED BY public."Run".number;
CREATE TABLE public."Session" (
    hash text NOT NULL,
    "isLink" boolean NOT NULL,
    "tokenId" text,
    "tokenHash" text,
    "expiresAt" timestamp(3) with time zone NOT NULL
);
CREATE TABLE public."Setup" (
    key text NOT NULL,
    body text NOT NULL
);
CREATE TABLE public."Suite" (
    name text NOT NULL,
    current integer NOT NULL,
    description text,
    "ownerId" text,
    "archivedAt" timestamp(3) with time zone
);
CREATE TABLE public."SuiteTask" (
    name text NOT NULL,
    version integer NOT NULL,
    "taskId" text NOT NULL,
    "taskVersion" text NOT NULL
);
CREATE TABLE public."SuiteVersion" (
    name text NOT NULL,
    version integer NOT NULL,
    hash text NOT NULL,
    "taskCount" integer NOT NULL,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public."Tally" (
    scope text NOT NULL,
    setup text NOT NULL,
    "taskId" text NOT NULL,
    "taskVersion" text NOT NULL,
    body text NOT NULL
);
CREATE TABLE public."Task" (
    id text NOT NULL,
    version text NOT NULL
);
CREATE TABLE public."TaskDuration" (
    "taskId" text NOT NULL,
    agent text NOT NULL,
    seconds double precision NOT NULL
);
CREATE TABLE public."TaskVersion" (
    id text NOT NULL,
    version text NOT NULL,
    bundle text NOT NULL,
    summary text NOT NULL,
    view text NOT NULL,
    "authorId" text,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public."Token" (
    id text NOT NULL,
    name text NOT NULL,
    hash text NOT NULL,
    role public."Role" NOT NULL,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "expiresAt" timestamp(3) with time zone,
    "revokedAt" timestamp(3) with time zone,
    "lastUsedAt" timestamp(3) with time zone,
    number integer NOT NULL
);
CREATE SEQUENCE public."Token_number_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Token_number_seq" OWNED BY public."Token".number;
CREATE TABLE public."TraceBlob" (
    "trialId" uuid NOT NULL,
    hash text NOT NULL
);
CREATE TABLE public."Trial" (
    id uuid NOT NULL,
    "runId" uuid NOT NULL,
    "position" integer NOT NULL,
    "taskId" text NOT NULL,
    "taskVersion" text NOT NULL,
    "agentPosition" integer NOT NULL,
    attempt integer NOT NULL,
    status public."TrialStatus" DEFAULT 'queued'::public."TrialStatus" NOT NULL,
    "expectedSeconds" integer DEFAULT 0 NOT NULL,
    "regradeTo" text,
    "notBefore" timestamp(3) with time zone,
    fence integer DEFAULT 0 NOT NULL,
    holder text,
    "leaseExpiresAt" timestamp(3) with time zone,
    retries integer DEFAULT 0 NOT NULL,
    lapses integer DEFAULT 0 NOT NULL,
    "lastSeq" integer DEFAULT 0 NOT NULL,
    manifest text,
    outcome text,
    "startedAt" timestamp(3) with time zone,
    "endedAt" timestamp(3) with time zone,
    "regradeFailure" text,
    "reopenedSeq" integer,
    cpus double precision DEFAULT 0 NOT NULL,
    "memoryBytes" double precision DEFAULT 0 NOT NULL,
    "voidReason" text,
    "voidedAt" timestamp(3) with time zone
);
CREATE TABLE public."Upload" (
    hash text NOT NULL,
    bundle text NOT NULL,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public."Vote" (
    id uuid NOT NULL,
    "taskId" text NOT NULL,
    "taskVersion" text NOT NULL,
    trials text NOT NULL,
    publisher text NOT NULL,
    cases integer NOT NULL,
    body text NOT NULL,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public."WorkLock" (
    key text NOT NULL,
    "trialId" uuid NOT NULL,
    fence integer NOT NULL
);
CREATE TABLE public."Worker" (
    id text NOT NULL,
    pool text NOT NULL,
    machine text NOT NULL,
    report text NOT NULL,
    "startedAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "seenAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public._prisma_migrations (
    id character varying(36) NOT NULL,
    checksum character varying(64) NOT NULL,
    finished_at timestamp with time zone,
    migration_name character varying(255) NOT NULL,
    logs text,
    rolled_back_at timestamp with time zone,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    applied_steps_count integer DEFAULT 0 NOT NULL
);
ALTER TABLE ONLY public."AuditEntry" ALTER COLUMN id SET DEFAULT nextval('public."AuditEntry_id_seq"'::regclass);
ALTER TABLE ONLY public."Delivery" ALTER COLUMN number SET DEFAULT nextval('public."Delivery_number_seq"'::regclass);
ALTER TABLE ONLY public."FormerScore" ALTER COLUMN id SET DEFAULT nextval('public."FormerScore_id_seq"'::regclass);
ALTER TABLE ONLY public."Grant" ALTER COLUMN id SET DEFAULT nextval('public."Grant_id_seq"'::regclass);
ALTER TABLE ONLY public."ProviderPlace" ALTER COLUMN number SET DEFAULT nextval('public."ProviderPlace_number_seq"'::regclass);
ALTER TABLE ONLY public."Recount" ALTER COLUMN id SET DEFAULT nextval('public."Recount_id_seq"'::regclass);
ALTER TABLE ONLY public."Run" ALTER COLUMN number SET DEFAULT nextval('public."Run_number_seq"'::regclass);
ALTER TABLE ONLY public."Token" ALTER COLUMN number SET DEFAULT nextval('public."Token_number_seq"'::regclass);
INSERT INTO public."AuditEntry" VALUES (1, '2026-12-30 06:29:14.675+00', 'first', 'admin', '127.0.0.1', 'task.add', 'words@8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', 201, NULL);
INSERT INTO public."AuditEntry" VALUES (2, '2026-12-30 06:29:14.694+00', 'first', 'admin', '127.0.0.1', 'agent.upload', '228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187', 201, NULL);
INSERT INTO public."AuditEntry" VALUES (3, '2026-12-30 06:29:14.724+00', 'first', 'admin', '127.0.0.1', 'agent.upload', '228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187', 200, NULL);
INSERT INTO public."AuditEntry" VALUES (4, '2026-12-30 06:29:14.85+00', 'first', 'admin', '127.0.0.1', 'run.create', '809a3ff3-915d-4690-90d3-8cf00c6c3fab', 202, NULL);
INSERT INTO public."AuditEntry" VALUES (5, '2026-12-30 06:29:21.413+00', 'first', 'admin', '127.0.0.1', 'run.export', '809a3ff3-915d-4690-90d3-8cf00c6c3fab', 200, NULL);
INSERT INTO public."Calibration" VALUES ('0.1.0 8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f docker sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e', '{"calibrated":true,"baseline":null,"units":[{"id":"one","needs":[],"tests":["exit status"],"retires":[]},{"id":"two","needs":["one"],"tests":["exit status"],"retires":[]}]}', '2026-12-30 06:29:16.225+00');
INSERT INTO public."CountedTrial" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', '4194485d7f6a760e5f89ba8785e497d4', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '809a3ff3-915d-4690-90d3-8cf00c6c3fab', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[1,1],"testPassRate":[1,1],"testPassRateAll":[1,1],"depth":[1,1],"checkpoints":[2,1],"regressionEvents":[0,1],"regressedCheckpoints":[0,1],"firstRound.resolved":[1,1],"firstRound.testPassRate":[1,1],"plan.edgeF1":[1,1],"plan.closureF1":[1,1],"plan.layerRho":[1,1],"plan.criticalPathRatio":[1,1],"plan.widthRatio":[1,1],"branchSwitchRate":[0,1],"patchLengthRatio":[1,1],"patchJaccard":[0,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[1,1],"stages.wrote":[1,1],"stages.verified":[0,1],"stages.kept":[1,1],"rounds":[1,1],"contextRounds":[1,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[2,1],"allCheckpoints.regressionEvents":[0,1],"allCheckpoints.regressedCheckpoints":[0,1],"allCheckpoints.branchSwitchRate":[0,1]},"images":["sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e"],"latest":{"id":"07775795-3570-47ea-bb09-0b0cfaae5f83","at":"2026-12-30T06:29:14.833Z"},"firstAt":"2026-12-30T06:29:14.833Z","lastAt":"2026-12-30T06:29:14.833Z","earliest":{"at":"2026-12-30T06:29:14.833Z","resolved":true}}');
INSERT INTO public."CountedTrial" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 'bc689cc534c0fc0c70007198024cfb2d', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '809a3ff3-915d-4690-90d3-8cf00c6c3fab', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[0,1],"testPassRate":[0,1],"testPassRateAll":[0,1],"depth":[0,1],"checkpoints":[3,1],"regressionEvents":[1,1],"regressionRate":[1,1],"regressedCheckpoints":[1,1],"firstRound.resolved":[0,1],"firstRound.testPassRate":[0.5,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[0.5,1],"stages.wrote":[0.5,1],"stages.kept":[0,1],"rounds":[2,1],"contextRounds":[2,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[3,1],"allCheckpoints.regressionEvents":[1,1],"allCheckpoints.regressionRate":[1,1],"allCheckpoints.regressedCheckpoints":[1,1]},"images":["sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e"],"latest":{"id":"983ad15c-fcc9-4cac-b2b5-c0f1f9f13259","at":"2026-12-30T06:29:14.908Z"},"firstAt":"2026-12-30T06:29:14.908Z","lastAt":"2026-12-30T06:29:14.908Z","earliest":{"at":"2026-12-30T06:29:14.908Z","resolved":false}}');
INSERT INTO public."CountedTrial" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', '70d852eef0990dc9d7f9eee52ce6e095', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '809a3ff3-915d-4690-90d3-8cf00c6c3fab', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[1,1],"testPassRate":[1,1],"testPassRateAll":[1,1],"depth":[1,1],"checkpoints":[2,1],"regressionEvents":[0,1],"regressedCheckpoints":[0,1],"firstRound.resolved":[1,1],"firstRound.testPassRate":[1,1],"plan.edgeF1":[1,1],"plan.closureF1":[1,1],"plan.layerRho":[1,1],"plan.criticalPathRatio":[1,1],"plan.widthRatio":[1,1],"branchSwitchRate":[0,1],"patchLengthRatio":[1,1],"patchJaccard":[0,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[1,1],"stages.wrote":[1,1],"stages.verified":[0,1],"stages.kept":[1,1],"rounds":[1,1],"contextRounds":[1,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[2,1],"allCheckpoints.regressionEvents":[0,1],"allCheckpoints.regressedCheckpoints":[0,1],"allCheckpoints.branchSwitchRate":[0,1]},"images":["sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e"],"latest":{"id":"d5570e73-b559-4218-aacd-21d3333eee7b","at":"2026-12-30T06:29:14.861Z"},"firstAt":"2026-12-30T06:29:14.861Z","lastAt":"2026-12-30T06:29:14.861Z","earliest":{"at":"2026-12-30T06:29:14.861Z","resolved":true}}');
INSERT INTO public."CountedTrial" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 'e136862f982a502b95ee7d9609863851', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '809a3ff3-915d-4690-90d3-8cf00c6c3fab', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[0,1],"testPassRate":[0,1],"testPassRateAll":[0,1],"depth":[0,1],"checkpoints":[3,1],"regressionEvents":[1,1],"regressionRate":[1,1],"regressedCheckpoints":[1,1],"firstRound.resolved":[0,1],"firstRound.testPassRate":[0.5,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[0.5,1],"stages.wrote":[0.5,1],"stages.kept":[0,1],"rounds":[2,1],"contextRounds":[2,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[3,1],"allCheckpoints.regressionEvents":[1,1],"allCheckpoints.regressionRate":[1,1],"allCheckpoints.regressedCheckpoints":[1,1]},"images":["sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e"],"latest":{"id":"8a254bb1-0a4a-45a3-a548-c9cee69b8224","at":"2026-12-30T06:29:14.881Z"},"firstAt":"2026-12-30T06:29:14.881Z","lastAt":"2026-12-30T06:29:14.881Z","earliest":{"at":"2026-12-30T06:29:14.881Z","resolved":false}}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 1, 'trial.preparing', 1, '2026-12-30 06:29:14.901+00', '{"type":"trial.preparing","step":"image"}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 1, 'trial.preparing', 1, '2026-12-30 06:29:14.903+00', '{"type":"trial.preparing","step":"image"}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 1, 'trial.preparing', 1, '2026-12-30 06:29:14.919+00', '{"type":"trial.preparing","step":"image"}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 1, 'trial.preparing', 1, '2026-12-30 06:29:14.935+00', '{"type":"trial.preparing","step":"image"}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 2, 'trial.preparing', 1, '2026-12-30 06:29:15.425+00', '{"type":"trial.preparing","step":"calibration"}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 2, 'trial.preparing', 1, '2026-12-30 06:29:15.471+00', '{"type":"trial.preparing","step":"agent"}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 2, 'trial.preparing', 1, '2026-12-30 06:29:15.472+00', '{"type":"trial.preparing","step":"agent"}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 3, 'trial.started', 1, '2026-12-30 06:29:16.241+00', '{"type":"trial.started","manifest":{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"command","name":"breaker feedback=none","version":"c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"none","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}},"graph":{"calibrated":true,"baseline":null,"units":[{"id":"one","needs":[],"tests":["exit status"],"retires":[]},{"id":"two","needs":["one"],"tests":["exit status"],"retires":[]}]}}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 4, 'round.ended', 1, '2026-12-30 06:29:16.241+00', '{"type":"round.ended","round":0,"boundary":{"snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","notes":null,"home":null,"policyState":null,"agentState":null,"timeSpentMs":0},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 2, 'trial.started', 1, '2026-12-30 06:29:16.241+00', '{"type":"trial.started","manifest":{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"oracle","name":"oracle feedback=none","version":"66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"none","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}},"graph":{"calibrated":true,"baseline":null,"units":[{"id":"one","needs":[],"tests":["exit status"],"retires":[]},{"id":"two","needs":["one"],"tests":["exit status"],"retires":[]}]}}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 3, 'round.ended', 1, '2026-12-30 06:29:16.241+00', '{"type":"round.ended","round":0,"boundary":{"snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","notes":null,"home":null,"policyState":null,"agentState":null,"timeSpentMs":0},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 3, 'trial.started', 1, '2026-12-30 06:29:16.266+00', '{"type":"trial.started","manifest":{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"oracle","name":"oracle feedback=names","version":"66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"names","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}},"graph":{"calibrated":true,"baseline":null,"units":[{"id":"one","needs":[],"tests":["exit status"],"retires":[]},{"id":"two","needs":["one"],"tests":["exit status"],"retires":[]}]}}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 4, 'round.ended', 1, '2026-12-30 06:29:16.266+00', '{"type":"round.ended","round":0,"boundary":{"snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","notes":null,"home":null,"policyState":null,"agentState":null,"timeSpentMs":0},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 3, 'trial.started', 1, '2026-12-30 06:29:16.509+00', '{"type":"trial.started","manifest":{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"command","name":"breaker feedback=names","version":"c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"names","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}},"graph":{"calibrated":true,"baseline":null,"units":[{"id":"one","needs":[],"tests":["exit status"],"retires":[]},{"id":"two","needs":["one"],"tests":["exit status"],"retires":[]}]}}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 4, 'round.ended', 1, '2026-12-30 06:29:16.509+00', '{"type":"round.ended","round":0,"boundary":{"snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","notes":null,"home":null,"policyState":null,"agentState":null,"timeSpentMs":0},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 5, 'checkpoint.graded', 1, '2026-12-30 06:29:16.586+00', '{"type":"checkpoint.graded","checkpoint":0,"round":0,"kind":"round","snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","results":[{"unit":"one","test":"exit status","status":"failed","message":"The command exited with status 2"}],"unfinished":[],"log":"250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc","progress":{"released":["one"],"completed":[],"regressions":[],"obligations":0,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":1}}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 4, 'checkpoint.graded', 1, '2026-12-30 06:29:17.18+00', '{"type":"checkpoint.graded","checkpoint":0,"round":0,"kind":"round","snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","results":[{"unit":"one","test":"exit status","status":"failed","message":"The command exited with status 2"}],"unfinished":[],"log":"250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc","progress":{"released":["one"],"completed":[],"regressions":[],"obligations":0,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":1}}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 5, 'checkpoint.graded', 1, '2026-12-30 06:29:17.316+00', '{"type":"checkpoint.graded","checkpoint":0,"round":0,"kind":"round","snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","results":[{"unit":"one","test":"exit status","status":"failed","message":"The command exited with status 2"}],"unfinished":[],"log":"250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc","progress":{"released":["one"],"completed":[],"regressions":[],"obligations":0,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":1}}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 6, 'round.started', 1, '2026-12-30 06:29:17.539+00', '{"type":"round.started","round":1,"disclosed":["one","two"]}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 5, 'checkpoint.graded', 1, '2026-12-30 06:29:17.515+00', '{"type":"checkpoint.graded","checkpoint":0,"round":0,"kind":"round","snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","results":[{"unit":"one","test":"exit status","status":"failed","message":"The command exited with status 2"}],"unfinished":[],"log":"250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc","progress":{"released":["one"],"completed":[],"regressions":[],"obligations":0,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":1}}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 10, 'agent.stepped', 1, '2026-12-30 06:29:17.631+00', '{"type":"agent.stepped","round":1,"step":{"kind":"message","text":"Implementing one."}}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 11, 'agent.stepped', 1, '2026-12-30 06:29:17.631+00', '{"type":"agent.stepped","round":1,"step":{"kind":"call","id":"call-2","tool":"write","input":"{\"unit\":\"one\",\"paths\":[\"one.txt\",\".loopyard/done/one\"]}"}}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 15, 'agent.stepped', 1, '2026-12-30 06:29:17.657+00', '{"type":"agent.stepped","round":1,"step":{"kind":"result","id":"call-3","output":"Wrote 2 files.","isError":false}}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 16, 'agent.exited', 1, '2026-12-30 06:29:17.772+00', '{"type":"agent.exited","round":1,"outcome":"exited","exitCode":0,"durationMs":53,"prompt":"9bf8afa133ad7f960069d54c7358e9cfd2f934caa98c5b025da512c9d0aa1d48","log":"2c85d972202d0bc0ea8c727b2b00709a5f71ce58d920b9c4f48dae0ddab72262","outputBytes":20}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 17, 'plan.read', 1, '2026-12-30 06:29:17.925+00', '{"type":"plan.read","round":1,"plan":{"nodes":["one","two"],"edges":[{"from":"one","to":"two"}]},"problem":null}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 18, 'round.ended', 1, '2026-12-30 06:29:17.925+00', '{"type":"round.ended","round":1,"boundary":{"snapshot":"56914e0ee6c4dc59191821a5f9804a796000ca62dcacd452a7ddea5895fc4062","notes":"445eb5016c98a83c82a5f2b8d04fc018bc3ae1cde4e03e0594ea41ca34a6dcc6","home":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","timeSpentMs":53,"policyState":null,"agentState":{"applied":["one","two"],"isDamaged":false,"calls":3}},"claims":["one","two"],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 5, 'round.started', 1, '2026-12-30 06:29:18.028+00', '{"type":"round.started","round":1,"disclosed":["one","two"]}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 9, 'agent.stepped', 1, '2026-12-30 06:29:18.182+00', '{"type":"agent.stepped","round":1,"step":{"kind":"message","text":"Implementing one."}}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 10, 'agent.stepped', 1, '2026-12-30 06:29:18.182+00', '{"type":"agent.stepped","round":1,"step":{"kind":"call","id":"call-2","tool":"write","input":"{\"unit\":\"one\",\"paths\":[\"one.txt\",\".loopyard/done/one\"]}"}}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 12, 'agent.stepped', 1, '2026-12-30 06:29:18.21+00', '{"type":"agent.stepped","round":1,"step":{"kind":"message","text":"Implementing two."}}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 13, 'agent.stepped', 1, '2026-12-30 06:29:18.21+00', '{"type":"agent.stepped","round":1,"step":{"kind":"call","id":"call-3","tool":"write","input":"{\"unit\":\"two\",\"paths\":[\"two.txt\",\".loopyard/done/two\"]}"}}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 15, 'agent.exited', 1, '2026-12-30 06:29:18.377+00', '{"type":"agent.exited","round":1,"outcome":"exited","exitCode":0,"durationMs":109,"prompt":"3885ce1a543b1a6e53141420c35412feaaa3d492ee0ea7d7b25a1fc203b2f146","log":"2c85d972202d0bc0ea8c727b2b00709a5f71ce58d920b9c4f48dae0ddab72262","outputBytes":20}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 6, 'round.started', 1, '2026-12-30 06:29:18.443+00', '{"type":"round.started","round":1,"disclosed":["one","two"]}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 16, 'plan.read', 1, '2026-12-30 06:29:18.517+00', '{"type":"plan.read","round":1,"plan":{"nodes":["one","two"],"edges":[{"from":"one","to":"two"}]},"problem":null}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 17, 'round.ended', 1, '2026-12-30 06:29:18.517+00', '{"type":"round.ended","round":1,"boundary":{"snapshot":"56914e0ee6c4dc59191821a5f9804a796000ca62dcacd452a7ddea5895fc4062","notes":"097cfc71221068c3538bb84d8e0eb561ca7e43e14fb5f3441258a2fbcbac58a3","home":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","timeSpentMs":109,"policyState":null,"agentState":{"applied":["one","two"],"isDamaged":false,"calls":3}},"claims":["one","two"],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 22, 'files.measured', 1, '2026-12-30 06:29:19.146+00', '{"type":"files.measured","counts":{"touched":0},"problem":null}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 23, 'patch.measured', 1, '2026-12-30 06:29:19.199+00', '{"type":"patch.measured","counts":{"files":2,"filesLeftOut":0,"agentLines":2,"referenceLines":2,"sharedTokens":2,"allTokens":2},"problem":null}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 24, 'authored.measured', 1, '2026-12-30 06:29:19.23+00', '{"type":"authored.measured","counts":{"files":0,"tests":0,"failToPass":0},"problem":null}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 10, 'checkpoint.graded', 1, '2026-12-30 06:29:19.439+00', '{"type":"checkpoint.graded","checkpoint":1,"round":1,"kind":"round","snapshot":"25d359731be5ce1fa6291ea87f9e64a8d3fc6039fc7d8d1be8e98832556a8e61","results":[{"unit":"one","test":"exit status","status":"passed"},{"unit":"two","test":"exit status","status":"failed","message":"The command exited with status 2"}],"unfinished":[],"log":"25bddd41085441951a1b3e692cfb8d8d354167dcc91e0f5a7f217b42a545745e","progress":{"released":["two"],"completed":["one"],"regressions":[],"obligations":0,"frontier":["two"],"unitsComplete":1,"units":2,"testsPassing":1,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 19, 'checkpoint.confirmed', 1, '2026-12-30 06:29:19.558+00', '{"type":"checkpoint.confirmed","checkpoint":1,"results":[],"unfinished":[],"log":null,"progress":{"released":["two"],"completed":["one","two"],"regressions":[],"obligations":0,"frontier":[],"unitsComplete":2,"units":2,"testsPassing":2,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 13, 'round.ended', 1, '2026-12-30 06:29:20.132+00', '{"type":"round.ended","round":2,"boundary":{"snapshot":"9f83eb3605222fadbcd04a2d05876c3cb502b58a4ed72d5fc8c3e1fa14479dd0","notes":"e3857928933f4bac0895222ebedd84eeaea5dfcd5fd33e86db43761b47f63974","home":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","timeSpentMs":545,"policyState":null,"agentState":null},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 16, 'sealed.graded', 1, '2026-12-30 06:29:20.874+00', '{"type":"sealed.graded","results":[],"unfinished":[],"log":null}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 17, 'files.measured', 1, '2026-12-30 06:29:20.889+00', '{"type":"files.measured","counts":{"touched":0},"problem":null}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 16, 'sealed.graded', 1, '2026-12-30 06:29:20.998+00', '{"type":"sealed.graded","results":[],"unfinished":[],"log":null}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 17, 'files.measured', 1, '2026-12-30 06:29:21.019+00', '{"type":"files.measured","counts":{"touched":0},"problem":null}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 19, 'authored.measured', 1, '2026-12-30 06:29:21.05+00', '{"type":"authored.measured","counts":{"files":0,"tests":0,"failToPass":0},"problem":null}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 7, 'agent.stepped', 1, '2026-12-30 06:29:17.609+00', '{"type":"agent.stepped","round":1,"step":{"kind":"message","text":"Planning 2 units, with 1 edge."}}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 8, 'agent.stepped', 1, '2026-12-30 06:29:17.609+00', '{"type":"agent.stepped","round":1,"step":{"kind":"call","id":"call-1","tool":"write","input":"{\"paths\":[\".loopyard/plan.json\"]}"}}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 9, 'agent.stepped', 1, '2026-12-30 06:29:17.621+00', '{"type":"agent.stepped","round":1,"step":{"kind":"result","id":"call-1","output":"Wrote 1 file.","isError":false}}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 12, 'agent.stepped', 1, '2026-12-30 06:29:17.641+00', '{"type":"agent.stepped","round":1,"step":{"kind":"result","id":"call-2","output":"Wrote 2 files.","isError":false}}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 13, 'agent.stepped', 1, '2026-12-30 06:29:17.641+00', '{"type":"agent.stepped","round":1,"step":{"kind":"message","text":"Implementing two."}}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 14, 'agent.stepped', 1, '2026-12-30 06:29:17.641+00', '{"type":"agent.stepped","round":1,"step":{"kind":"call","id":"call-3","tool":"write","input":"{\"unit\":\"two\",\"paths\":[\"two.txt\",\".loopyard/done/two\"]}"}}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 6, 'agent.stepped', 1, '2026-12-30 06:29:18.115+00', '{"type":"agent.stepped","round":1,"step":{"kind":"message","text":"Planning 2 units, with 1 edge."}}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 7, 'agent.stepped', 1, '2026-12-30 06:29:18.115+00', '{"type":"agent.stepped","round":1,"step":{"kind":"call","id":"call-1","tool":"write","input":"{\"paths\":[\".loopyard/plan.json\"]}"}}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 6, 'round.started', 1, '2026-12-30 06:29:18.136+00', '{"type":"round.started","round":1,"disclosed":["one","two"]}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 20, 'checkpoint.confirmed', 1, '2026-12-30 06:29:19.133+00', '{"type":"checkpoint.confirmed","checkpoint":1,"results":[],"unfinished":[],"log":null,"progress":{"released":["two"],"completed":["one","two"],"regressions":[],"obligations":0,"frontier":[],"unitsComplete":2,"units":2,"testsPassing":2,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 11, 'round.started', 1, '2026-12-30 06:29:19.561+00', '{"type":"round.started","round":2,"disclosed":[]}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 8, 'agent.stepped', 1, '2026-12-30 06:29:18.175+00', '{"type":"agent.stepped","round":1,"step":{"kind":"result","id":"call-1","output":"Wrote 1 file.","isError":false}}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 11, 'agent.stepped', 1, '2026-12-30 06:29:18.206+00', '{"type":"agent.stepped","round":1,"step":{"kind":"result","id":"call-2","output":"Wrote 2 files.","isError":false}}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 14, 'agent.stepped', 1, '2026-12-30 06:29:18.221+00', '{"type":"agent.stepped","round":1,"step":{"kind":"result","id":"call-3","output":"Wrote 2 files.","isError":false}}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 19, 'checkpoint.graded', 1, '2026-12-30 06:29:18.285+00', '{"type":"checkpoint.graded","checkpoint":1,"round":1,"kind":"round","snapshot":"56914e0ee6c4dc59191821a5f9804a796000ca62dcacd452a7ddea5895fc4062","results":[{"unit":"one","test":"exit status","status":"passed"},{"unit":"two","test":"exit status","status":"passed"}],"unfinished":[],"log":null,"progress":{"released":["two"],"completed":["one","two"],"regressions":[],"obligations":0,"frontier":[],"unitsComplete":2,"units":2,"testsPassing":2,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 7, 'agent.exited', 1, '2026-12-30 06:29:18.589+00', '{"type":"agent.exited","round":1,"outcome":"exited","exitCode":0,"durationMs":134,"prompt":"af0f2e8d8f0d928ce822a0408bc324e79a2f2aa35844c652ae8c55ed77c12574","log":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","outputBytes":0}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 8, 'plan.read', 1, '2026-12-30 06:29:18.783+00', '{"type":"plan.read","round":1,"plan":null,"problem":".loopyard/plan.json is missing, or is not a regular file"}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 9, 'round.ended', 1, '2026-12-30 06:29:18.783+00', '{"type":"round.ended","round":1,"boundary":{"snapshot":"25d359731be5ce1fa6291ea87f9e64a8d3fc6039fc7d8d1be8e98832556a8e61","notes":"71d636a28dcb1a4450c0f3a3b013dd7607e48e016c0810e524d1baa87eb8a5c1","home":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","timeSpentMs":134,"policyState":null,"agentState":null},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 7, 'agent.exited', 1, '2026-12-30 06:29:18.853+00', '{"type":"agent.exited","round":1,"outcome":"exited","exitCode":0,"durationMs":209,"prompt":"7c66e2f06ff0758a46e44617994341aeadef7ca7787d9aabc70f9284b5db24fd","log":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","outputBytes":0}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 8, 'plan.read', 1, '2026-12-30 06:29:18.918+00', '{"type":"plan.read","round":1,"plan":null,"problem":".loopyard/plan.json is missing, or is not a regular file"}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 9, 'round.ended', 1, '2026-12-30 06:29:18.918+00', '{"type":"round.ended","round":1,"boundary":{"snapshot":"25d359731be5ce1fa6291ea87f9e64a8d3fc6039fc7d8d1be8e98832556a8e61","notes":"f06151b665d4fc37ac8969cee7605b557f0be8ae5759bf5463653ab931971188","home":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","timeSpentMs":209,"policyState":null,"agentState":null},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 18, 'checkpoint.graded', 1, '2026-12-30 06:29:19.047+00', '{"type":"checkpoint.graded","checkpoint":1,"round":1,"kind":"round","snapshot":"56914e0ee6c4dc59191821a5f9804a796000ca62dcacd452a7ddea5895fc4062","results":[{"unit":"one","test":"exit status","status":"passed"},{"unit":"two","test":"exit status","status":"passed"}],"unfinished":[],"log":null,"progress":{"released":["two"],"completed":["one","two"],"regressions":[],"obligations":0,"frontier":[],"unitsComplete":2,"units":2,"testsPassing":2,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 21, 'sealed.graded', 1, '2026-12-30 06:29:19.139+00', '{"type":"sealed.graded","results":[],"unfinished":[],"log":null}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 11, 'round.started', 1, '2026-12-30 06:29:19.445+00', '{"type":"round.started","round":2,"disclosed":[]}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 10, 'checkpoint.graded', 1, '2026-12-30 06:29:19.552+00', '{"type":"checkpoint.graded","checkpoint":1,"round":1,"kind":"round","snapshot":"25d359731be5ce1fa6291ea87f9e64a8d3fc6039fc7d8d1be8e98832556a8e61","results":[{"unit":"one","test":"exit status","status":"passed"},{"unit":"two","test":"exit status","status":"failed","message":"The command exited with status 2"}],"unfinished":[],"log":"25bddd41085441951a1b3e692cfb8d8d354167dcc91e0f5a7f217b42a545745e","progress":{"released":["two"],"completed":["one"],"regressions":[],"obligations":0,"frontier":["two"],"unitsComplete":1,"units":2,"testsPassing":1,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 20, 'sealed.graded', 1, '2026-12-30 06:29:19.566+00', '{"type":"sealed.graded","results":[],"unfinished":[],"log":null}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 21, 'files.measured', 1, '2026-12-30 06:29:19.574+00', '{"type":"files.measured","counts":{"touched":0},"problem":null}');
INSERT INTO public."Event" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 25, 'trial.ended', 1, '2026-12-30 06:29:19.587+00', '{"type":"trial.ended","status":"scored","endReason":"resolved","fault":null}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 22, 'patch.measured', 1, '2026-12-30 06:29:19.918+00', '{"type":"patch.measured","counts":{"files":2,"filesLeftOut":0,"agentLines":2,"referenceLines":2,"sharedTokens":2,"allTokens":2},"problem":null}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 23, 'authored.measured', 1, '2026-12-30 06:29:19.93+00', '{"type":"authored.measured","counts":{"files":0,"tests":0,"failToPass":0},"problem":null}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 12, 'agent.exited', 1, '2026-12-30 06:29:20.002+00', '{"type":"agent.exited","round":2,"outcome":"exited","exitCode":0,"durationMs":411,"prompt":"d72c386ad31a5bc049c830aac35d2d4d41d6720af55b85c975aae02b783700aa","log":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","outputBytes":0}');
INSERT INTO public."Event" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 24, 'trial.ended', 1, '2026-12-30 06:29:20.078+00', '{"type":"trial.ended","status":"scored","endReason":"resolved","fault":null}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 13, 'round.ended', 1, '2026-12-30 06:29:20.226+00', '{"type":"round.ended","round":2,"boundary":{"snapshot":"9f83eb3605222fadbcd04a2d05876c3cb502b58a4ed72d5fc8c3e1fa14479dd0","notes":"ba49f134f60f584326b9962b2fc2beb7a5e48f65baa226b231f45b9603d79b5f","home":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","timeSpentMs":524,"policyState":null,"agentState":null},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 14, 'checkpoint.graded', 1, '2026-12-30 06:29:20.383+00', '{"type":"checkpoint.graded","checkpoint":2,"round":2,"kind":"round","snapshot":"9f83eb3605222fadbcd04a2d05876c3cb502b58a4ed72d5fc8c3e1fa14479dd0","results":[{"unit":"one","test":"exit status","status":"failed","message":"The command exited with status 1"}],"unfinished":[],"log":"93b26532f3756b8ebfe249f6da1a99cc2f85aab3fdc1805d642ca8a52ce1e254","progress":{"released":[],"completed":[],"regressions":[{"unit":"one","test":"exit status"}],"obligations":1,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 14, 'checkpoint.graded', 1, '2026-12-30 06:29:20.462+00', '{"type":"checkpoint.graded","checkpoint":2,"round":2,"kind":"round","snapshot":"9f83eb3605222fadbcd04a2d05876c3cb502b58a4ed72d5fc8c3e1fa14479dd0","results":[{"unit":"one","test":"exit status","status":"failed","message":"The command exited with status 1"}],"unfinished":[],"log":"93b26532f3756b8ebfe249f6da1a99cc2f85aab3fdc1805d642ca8a52ce1e254","progress":{"released":[],"completed":[],"regressions":[{"unit":"one","test":"exit status"}],"obligations":1,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 15, 'checkpoint.confirmed', 1, '2026-12-30 06:29:20.87+00', '{"type":"checkpoint.confirmed","checkpoint":2,"results":[],"unfinished":[],"log":"93b26532f3756b8ebfe249f6da1a99cc2f85aab3fdc1805d642ca8a52ce1e254","progress":{"released":[],"completed":[],"regressions":[{"unit":"one","test":"exit status"}],"obligations":1,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 18, 'patch.measured', 1, '2026-12-30 06:29:20.894+00', '{"type":"patch.measured","counts":null,"problem":"no unit is complete"}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 19, 'authored.measured', 1, '2026-12-30 06:29:20.898+00', '{"type":"authored.measured","counts":{"files":0,"tests":0,"failToPass":0},"problem":null}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 15, 'checkpoint.confirmed', 1, '2026-12-30 06:29:20.993+00', '{"type":"checkpoint.confirmed","checkpoint":2,"results":[],"unfinished":[],"log":"93b26532f3756b8ebfe249f6da1a99cc2f85aab3fdc1805d642ca8a52ce1e254","progress":{"released":[],"completed":[],"regressions":[{"unit":"one","test":"exit status"}],"obligations":1,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 18, 'patch.measured', 1, '2026-12-30 06:29:21.029+00', '{"type":"patch.measured","counts":null,"problem":"no unit is complete"}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 12, 'agent.exited', 1, '2026-12-30 06:29:20.118+00', '{"type":"agent.exited","round":2,"outcome":"exited","exitCode":0,"durationMs":315,"prompt":"f0687d78b5d461b0d004b12b4376d6dc8c18e7e9872b77fd2535087a1081bbf5","log":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","outputBytes":0}');
INSERT INTO public."Event" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 20, 'trial.ended', 1, '2026-12-30 06:29:21.081+00', '{"type":"trial.ended","status":"scored","endReason":"rounds","fault":null}');
INSERT INTO public."Event" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 20, 'trial.ended', 1, '2026-12-30 06:29:21.148+00', '{"type":"trial.ended","status":"scored","endReason":"rounds","fault":null}');
INSERT INTO public."Installation" VALUES (1, '558422827ea5c755');
INSERT INTO public."Run" VALUES ('809a3ff3-915d-4690-90d3-8cf00c6c3fab', 1, NULL, 'finished', '{"tasks":["words@8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"],"loop":{"rounds":2},"checkpoint":"change","attempts":1,"limits":{},"priority":0,"agents":[{"kind":"oracle","name":"oracle feedback=none","loop":{"feedback":"none"},"levels":{"agent":"oracle","feedback":"none"}},{"kind":"oracle","name":"oracle feedback=names","loop":{"feedback":"names"},"levels":{"agent":"oracle","feedback":"names"}},{"kind":"command","name":"breaker feedback=none","loop":{"feedback":"none"},"levels":{"agent":"breaker","feedback":"none"},"command":"sh $LOOPYARD_AGENT_DIR/run.sh","upload":"228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187"},{"kind":"command","name":"breaker feedback=names","loop":{"feedback":"names"},"levels":{"agent":"breaker","feedback":"names"},"command":"sh $LOOPYARD_AGENT_DIR/run.sh","upload":"228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187"}]}', 'shared', NULL, NULL, 0, NULL, 'first', '2026-12-30 06:29:14.759+00', NULL, '2026-12-30 06:29:21.153+00', '7992c5728c960c7501ae1d4ea3703671566e93eafa073fb8c6bd1506ad700b71', NULL, '23f3f422f130c41a5a2e62e65c74b1cc2237678c49ac27464604c7f9c65393ec', NULL, '2026-12-30 06:29:14.920493+00', NULL);
INSERT INTO public."RunAgent" VALUES ('809a3ff3-915d-4690-90d3-8cf00c6c3fab', 0, 'oracle feedback=none', '66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9', false, '{"agent":{"kind":"oracle","name":"oracle feedback=none","loop":{"feedback":"none"},"levels":{"agent":"oracle","feedback":"none"}},"loop":{"rounds":2},"checkpoint":"change","limits":{}}');
INSERT INTO public."RunAgent" VALUES ('809a3ff3-915d-4690-90d3-8cf00c6c3fab', 1, 'oracle feedback=names', '66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9', false, '{"agent":{"kind":"oracle","name":"oracle feedback=names","loop":{"feedback":"names"},"levels":{"agent":"oracle","feedback":"names"}},"loop":{"rounds":2},"checkpoint":"change","limits":{}}');
INSERT INTO public."RunAgent" VALUES ('809a3ff3-915d-4690-90d3-8cf00c6c3fab', 2, 'breaker feedback=none', 'c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d', false, '{"agent":{"kind":"command","name":"breaker feedback=none","loop":{"feedback":"none"},"levels":{"agent":"breaker","feedback":"none"},"command":"sh $LOOPYARD_AGENT_DIR/run.sh","upload":"228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187"},"loop":{"rounds":2},"checkpoint":"change","limits":{}}');
INSERT INTO public."RunAgent" VALUES ('809a3ff3-915d-4690-90d3-8cf00c6c3fab', 3, 'breaker feedback=names', 'c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d', false, '{"agent":{"kind":"command","name":"breaker feedback=names","loop":{"feedback":"names"},"levels":{"agent":"breaker","feedback":"names"},"command":"sh $LOOPYARD_AGENT_DIR/run.sh","upload":"228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187"},"loop":{"rounds":2},"checkpoint":"change","limits":{}}');
INSERT INTO public."Setup" VALUES ('4194485d7f6a760e5f89ba8785e497d4', '{"agent":"oracle feedback=none","kind":"oracle","version":"66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9","model":null,"loop":{"policy":"continuation","rounds":2,"stop":"resolved"},"protocol":{"feedback":"none","disclosure":null,"limits":{"timeMs":null,"tokens":null,"costUsd":null}},"reach":{"otherModels":[],"hosts":[],"webTools":false},"policyVersion":null,"apart":[],"options":{},"circumstances":{"loopyard":"0.1.0","sandbox":"docker","checkpoint":"change","testEnvironment":"LC_ALL, PYTHONHASHSEED, TZ"}}');
INSERT INTO public."Setup" VALUES ('70d852eef0990dc9d7f9eee52ce6e095', '{"agent":"oracle feedback=names","kind":"oracle","version":"66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9","model":null,"loop":{"policy":"continuation","rounds":2,"stop":"resolved"},"protocol":{"feedback":"names","disclosure":null,"limits":{"timeMs":null,"tokens":null,"costUsd":null}},"reach":{"otherModels":[],"hosts":[],"webTools":false},"policyVersion":null,"apart":[],"options":{},"circumstances":{"loopyard":"0.1.0","sandbox":"docker","checkpoint":"change","testEnvironment":"LC_ALL, PYTHONHASHSEED, TZ"}}');
INSERT INTO public."Setup" VALUES ('e136862f982a502b95ee7d9609863851', '{"agent":"breaker feedback=none","kind":"command","version":"c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d","model":null,"loop":{"policy":"continuation","rounds":2,"stop":"resolved"},"protocol":{"feedback":"none","disclosure":null,"limits":{"timeMs":null,"tokens":null,"costUsd":null}},"reach":{"otherModels":[],"hosts":[],"webTools":false},"policyVersion":null,"apart":[],"options":{"command":"sh $LOOPYARD_AGENT_DIR/run.sh","upload":"228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187"},"circumstances":{"loopyard":"0.1.0","sandbox":"docker","checkpoint":"change","testEnvironment":"LC_ALL, PYTHONHASHSEED, TZ"}}');
INSERT INTO public."Setup" VALUES ('bc689cc534c0fc0c70007198024cfb2d', '{"agent":"breaker feedback=names","kind":"command","version":"c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d","model":null,"loop":{"policy":"continuation","rounds":2,"stop":"resolved"},"protocol":{"feedback":"names","disclosure":null,"limits":{"timeMs":null,"tokens":null,"costUsd":null}},"reach":{"otherModels":[],"hosts":[],"webTools":false},"policyVersion":null,"apart":[],"options":{"command":"sh $LOOPYARD_AGENT_DIR/run.sh","upload":"228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187"},"circumstances":{"loopyard":"0.1.0","sandbox":"docker","checkpoint":"change","testEnvironment":"LC_ALL, PYTHONHASHSEED, TZ"}}');
INSERT INTO public."Tally" VALUES ('all', '4194485d7f6a760e5f89ba8785e497d4', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[1,1],"testPassRate":[1,1],"testPassRateAll":[1,1],"depth":[1,1],"checkpoints":[2,1],"regressionEvents":[0,1],"regressedCheckpoints":[0,1],"firstRound.resolved":[1,1],"firstRound.testPassRate":[1,1],"plan.edgeF1":[1,1],"plan.closureF1":[1,1],"plan.layerRho":[1,1],"plan.criticalPathRatio":[1,1],"plan.widthRatio":[1,1],"branchSwitchRate":[0,1],"patchLengthRatio":[1,1],"patchJaccard":[0,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[1,1],"stages.wrote":[1,1],"stages.verified":[0,1],"stages.kept":[1,1],"rounds":[1,1],"contextRounds":[1,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[2,1],"allCheckpoints.regressionEvents":[0,1],"allCheckpoints.regressedCheckpoints":[0,1],"allCheckpoints.branchSwitchRate":[0,1]},"images":["sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e"],"latest":{"id":"07775795-3570-47ea-bb09-0b0cfaae5f83","at":"2026-12-30T06:29:14.833Z"},"firstAt":"2026-12-30T06:29:14.833Z","lastAt":"2026-12-30T06:29:14.833Z","earliest":{"at":"2026-12-30T06:29:14.833Z","resolved":true}}');
INSERT INTO public."Tally" VALUES ('809a3ff3-915d-4690-90d3-8cf00c6c3fab', '4194485d7f6a760e5f89ba8785e497d4', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[1,1],"testPassRate":[1,1],"testPassRateAll":[1,1],"depth":[1,1],"checkpoints":[2,1],"regressionEvents":[0,1],"regressedCheckpoints":[0,1],"firstRound.resolved":[1,1],"firstRound.testPassRate":[1,1],"plan.edgeF1":[1,1],"plan.closureF1":[1,1],"plan.layerRho":[1,1],"plan.criticalPathRatio":[1,1],"plan.widthRatio":[1,1],"branchSwitchRate":[0,1],"patchLengthRatio":[1,1],"patchJaccard":[0,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[1,1],"stages.wrote":[1,1],"stages.verified":[0,1],"stages.kept":[1,1],"rounds":[1,1],"contextRounds":[1,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[2,1],"allCheckpoints.regressionEvents":[0,1],"allCheckpoints.regressedCheckpoints":[0,1],"allCheckpoints.branchSwitchRate":[0,1]},"images":["sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e"],"latest":{"id":"07775795-3570-47ea-bb09-0b0cfaae5f83","at":"2026-12-30T06:29:14.833Z"},"firstAt":"2026-12-30T06:29:14.833Z","lastAt":"2026-12-30T06:29:14.833Z","earliest":{"at":"2026-12-30T06:29:14.833Z","resolved":true}}');
INSERT INTO public."Tally" VALUES ('all', '70d852eef0990dc9d7f9eee52ce6e095', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[1,1],"testPassRate":[1,1],"testPassRateAll":[1,1],"depth":[1,1],"checkpoints":[2,1],"regressionEvents":[0,1],"regressedCheckpoints":[0,1],"firstRound.resolved":[1,1],"firstRound.testPassRate":[1,1],"plan.edgeF1":[1,1],"plan.closureF1":[1,1],"plan.layerRho":[1,1],"plan.criticalPathRatio":[1,1],"plan.widthRatio":[1,1],"branchSwitchRate":[0,1],"patchLengthRatio":[1,1],"patchJaccard":[0,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[1,1],"stages.wrote":[1,1],"stages.verified":[0,1],"stages.kept":[1,1],"rounds":[1,1],"contextRounds":[1,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[2,1],"allCheckpoints.regressionEvents":[0,1],"allCheckpoints.regressedCheckpoints":[0,1],"allCheckpoints.branchSwitchRate":[0,1]},"images":["sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e"],"latest":{"id":"d5570e73-b559-4218-aacd-21d3333eee7b","at":"2026-12-30T06:29:14.861Z"},"firstAt":"2026-12-30T06:29:14.861Z","lastAt":"2026-12-30T06:29:14.861Z","earliest":{"at":"2026-12-30T06:29:14.861Z","resolved":true}}');
INSERT INTO public."Tally" VALUES ('809a3ff3-915d-4690-90d3-8cf00c6c3fab', '70d852eef0990dc9d7f9eee52ce6e095', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[1,1],"testPassRate":[1,1],"testPassRateAll":[1,1],"depth":[1,1],"checkpoints":[2,1],"regressionEvents":[0,1],"regressedCheckpoints":[0,1],"firstRound.resolved":[1,1],"firstRound.testPassRate":[1,1],"plan.edgeF1":[1,1],"plan.closureF1":[1,1],"plan.layerRho":[1,1],"plan.criticalPathRatio":[1,1],"plan.widthRatio":[1,1],"branchSwitchRate":[0,1],"patchLengthRatio":[1,1],"patchJaccard":[0,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[1,1],"stages.wrote":[1,1],"stages.verified":[0,1],"stages.kept":[1,1],"rounds":[1,1],"contextRounds":[1,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[2,1],"allCheckpoints.regressionEvents":[0,1],"allCheckpoints.regressedCheckpoints":[0,1],"allCheckpoints.branchSwitchRate":[0,1]},"images":["sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e"],"latest":{"id":"d5570e73-b559-4218-aacd-21d3333eee7b","at":"2026-12-30T06:29:14.861Z"},"firstAt":"2026-12-30T06:29:14.861Z","lastAt":"2026-12-30T06:29:14.861Z","earliest":{"at":"2026-12-30T06:29:14.861Z","resolved":true}}');
INSERT INTO public."Tally" VALUES ('all', 'e136862f982a502b95ee7d9609863851', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[0,1],"testPassRate":[0,1],"testPassRateAll":[0,1],"depth":[0,1],"checkpoints":[3,1],"regressionEvents":[1,1],"regressionRate":[1,1],"regressedCheckpoints":[1,1],"firstRound.resolved":[0,1],"firstRound.testPassRate":[0.5,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[0.5,1],"stages.wrote":[0.5,1],"stages.kept":[0,1],"rounds":[2,1],"contextRounds":[2,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[3,1],"allCheckpoints.regressionEvents":[1,1],"allCheckpoints.regressionRate":[1,1],"allCheckpoints.regressedCheckpoints":[1,1]},"images":["sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e"],"latest":{"id":"8a254bb1-0a4a-45a3-a548-c9cee69b8224","at":"2026-12-30T06:29:14.881Z"},"firstAt":"2026-12-30T06:29:14.881Z","lastAt":"2026-12-30T06:29:14.881Z","earliest":{"at":"2026-12-30T06:29:14.881Z","resolved":false}}');
INSERT INTO public."Tally" VALUES ('809a3ff3-915d-4690-90d3-8cf00c6c3fab', 'e136862f982a502b95ee7d9609863851', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[0,1],"testPassRate":[0,1],"testPassRateAll":[0,1],"depth":[0,1],"checkpoints":[3,1],"regressionEvents":[1,1],"regressionRate":[1,1],"regressedCheckpoints":[1,1],"firstRound.resolved":[0,1],"firstRound.testPassRate":[0.5,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[0.5,1],"stages.wrote":[0.5,1],"stages.kept":[0,1],"rounds":[2,1],"contextRounds":[2,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[3,1],"allCheckpoints.regressionEvents":[1,1],"allCheckpoints.regressionRate":[1,1],"allCheckpoints.regressedCheckpoints":[1,1]},"images":["sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e"],"latest":{"id":"8a254bb1-0a4a-45a3-a548-c9cee69b8224","at":"2026-12-30T06:29:14.881Z"},"firstAt":"2026-12-30T06:29:14.881Z","lastAt":"2026-12-30T06:29:14.881Z","earliest":{"at":"2026-12-30T06:29:14.881Z","resolved":false}}');
INSERT INTO public."Tally" VALUES ('all', 'bc689cc534c0fc0c70007198024cfb2d', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[0,1],"testPassRate":[0,1],"testPassRateAll":[0,1],"depth":[0,1],"checkpoints":[3,1],"regressionEvents":[1,1],"regressionRate":[1,1],"regressedCheckpoints":[1,1],"firstRound.resolved":[0,1],"firstRound.testPassRate":[0.5,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[0.5,1],"stages.wrote":[0.5,1],"stages.kept":[0,1],"rounds":[2,1],"contextRounds":[2,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[3,1],"allCheckpoints.regressionEvents":[1,1],"allCheckpoints.regressionRate":[1,1],"allCheckpoints.regressedCheckpoints":[1,1]},"images":["sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e"],"latest":{"id":"983ad15c-fcc9-4cac-b2b5-c0f1f9f13259","at":"2026-12-30T06:29:14.908Z"},"firstAt":"2026-12-30T06:29:14.908Z","lastAt":"2026-12-30T06:29:14.908Z","earliest":{"at":"2026-12-30T06:29:14.908Z","resolved":false}}');
INSERT INTO public."Tally" VALUES ('809a3ff3-915d-4690-90d3-8cf00c6c3fab', 'bc689cc534c0fc0c70007198024cfb2d', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[0,1],"testPassRate":[0,1],"testPassRateAll":[0,1],"depth":[0,1],"checkpoints":[3,1],"regressionEvents":[1,1],"regressionRate":[1,1],"regressedCheckpoints":[1,1],"firstRound.resolved":[0,1],"firstRound.testPassRate":[0.5,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[0.5,1],"stages.wrote":[0.5,1],"stages.kept":[0,1],"rounds":[2,1],"contextRounds":[2,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[3,1],"allCheckpoints.regressionEvents":[1,1],"allCheckpoints.regressionRate":[1,1],"allCheckpoints.regressedCheckpoints":[1,1]},"images":["sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e"],"latest":{"id":"983ad15c-fcc9-4cac-b2b5-c0f1f9f13259","at":"2026-12-30T06:29:14.908Z"},"firstAt":"2026-12-30T06:29:14.908Z","lastAt":"2026-12-30T06:29:14.908Z","earliest":{"at":"2026-12-30T06:29:14.908Z","resolved":false}}');
INSERT INTO public."Task" VALUES ('words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f');
INSERT INTO public."TaskDuration" VALUES ('words', 'oracle feedback=names', 4.74);
INSERT INTO public."TaskDuration" VALUES ('words', 'oracle feedback=none', 5.252);
INSERT INTO public."TaskDuration" VALUES ('words', 'breaker feedback=none', 6.213);
INSERT INTO public."TaskDuration" VALUES ('words', 'breaker feedback=names', 6.244);
INSERT INTO public."TaskVersion" VALUES ('words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', 'f22881fe4d7ccbadc9112ec9c61e4520587a46f2f9a70fa7872bb58bea54d2d9', '{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f","title":"Two words","language":null,"domain":null,"tags":[],"unitCount":2,"layerCount":2}', '{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f","title":"Two words","language":null,"domain":null,"tags":[],"unitCount":2,"layerCount":2,"instruction":"Write the words.","hasSolution":true,"hasBaseline":false,"startingWorkspace":"f873bba466e992245806be2c54878302ee2b853dda439c958382c362dab66edc","cpus":null,"memoryBytes":null,"defaults":{"disclosure":"all","timeMs":7200000},"units":[{"id":"one","needs":[],"layer":0,"tested":true},{"id":"two","needs":["one"],"layer":1,"tested":true}]}', 'first', '2026-12-30 06:29:14.663+00');
INSERT INTO public."Token" VALUES ('first', 'admin', 'b6733f7e713e40d2935591ae9e0fb7946a976b6c2f3962c2b60c5d89166e4355', 'admin', '2026-12-30 06:29:14.055+00', NULL, NULL, '2026-12-30 06:29:14.535+00', 1);
INSERT INTO public."TraceBlob" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 'b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be');
INSERT INTO public."TraceBlob" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', 'b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be');
INSERT INTO public."TraceBlob" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', 'b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be');
INSERT INTO public."TraceBlob" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 'b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be');
INSERT INTO public."TraceBlob" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', '250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc');
INSERT INTO public."TraceBlob" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', '250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc');
INSERT INTO public."TraceBlob" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', '250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc');
INSERT INTO public."TraceBlob" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', '250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc');
INSERT INTO public."TraceBlob" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', '9bf8afa133ad7f960069d54c7358e9cfd2f934caa98c5b025da512c9d0aa1d48');
INSERT INTO public."TraceBlob" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', '2c85d972202d0bc0ea8c727b2b00709a5f71ce58d920b9c4f48dae0ddab72262');
INSERT INTO public."TraceBlob" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', '56914e0ee6c4dc59191821a5f9804a796000ca62dcacd452a7ddea5895fc4062');
INSERT INTO public."TraceBlob" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', '445eb5016c98a83c82a5f2b8d04fc018bc3ae1cde4e03e0594ea41ca34a6dcc6');
INSERT INTO public."TraceBlob" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', '3885ce1a543b1a6e53141420c35412feaaa3d492ee0ea7d7b25a1fc203b2f146');
INSERT INTO public."TraceBlob" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', '2c85d972202d0bc0ea8c727b2b00709a5f71ce58d920b9c4f48dae0ddab72262');
INSERT INTO public."TraceBlob" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', '56914e0ee6c4dc59191821a5f9804a796000ca62dcacd452a7ddea5895fc4062');
INSERT INTO public."TraceBlob" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', '097cfc71221068c3538bb84d8e0eb561ca7e43e14fb5f3441258a2fbcbac58a3');
INSERT INTO public."TraceBlob" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 'af0f2e8d8f0d928ce822a0408bc324e79a2f2aa35844c652ae8c55ed77c12574');
INSERT INTO public."TraceBlob" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855');
INSERT INTO public."TraceBlob" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', '25d359731be5ce1fa6291ea87f9e64a8d3fc6039fc7d8d1be8e98832556a8e61');
INSERT INTO public."TraceBlob" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', '71d636a28dcb1a4450c0f3a3b013dd7607e48e016c0810e524d1baa87eb8a5c1');
INSERT INTO public."TraceBlob" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', '7c66e2f06ff0758a46e44617994341aeadef7ca7787d9aabc70f9284b5db24fd');
INSERT INTO public."TraceBlob" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855');
INSERT INTO public."TraceBlob" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', '25d359731be5ce1fa6291ea87f9e64a8d3fc6039fc7d8d1be8e98832556a8e61');
INSERT INTO public."TraceBlob" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 'f06151b665d4fc37ac8969cee7605b557f0be8ae5759bf5463653ab931971188');
INSERT INTO public."TraceBlob" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', '25bddd41085441951a1b3e692cfb8d8d354167dcc91e0f5a7f217b42a545745e');
INSERT INTO public."TraceBlob" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', '25bddd41085441951a1b3e692cfb8d8d354167dcc91e0f5a7f217b42a545745e');
INSERT INTO public."TraceBlob" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 'd72c386ad31a5bc049c830aac35d2d4d41d6720af55b85c975aae02b783700aa');
INSERT INTO public."TraceBlob" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 'f0687d78b5d461b0d004b12b4376d6dc8c18e7e9872b77fd2535087a1081bbf5');
INSERT INTO public."TraceBlob" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', '9f83eb3605222fadbcd04a2d05876c3cb502b58a4ed72d5fc8c3e1fa14479dd0');
INSERT INTO public."TraceBlob" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', 'e3857928933f4bac0895222ebedd84eeaea5dfcd5fd33e86db43761b47f63974');
INSERT INTO public."TraceBlob" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', '9f83eb3605222fadbcd04a2d05876c3cb502b58a4ed72d5fc8c3e1fa14479dd0');
INSERT INTO public."TraceBlob" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', 'ba49f134f60f584326b9962b2fc2beb7a5e48f65baa226b231f45b9603d79b5f');
INSERT INTO public."TraceBlob" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', '93b26532f3756b8ebfe249f6da1a99cc2f85aab3fdc1805d642ca8a52ce1e254');
INSERT INTO public."TraceBlob" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', '93b26532f3756b8ebfe249f6da1a99cc2f85aab3fdc1805d642ca8a52ce1e254');
INSERT INTO public."Trial" VALUES ('07775795-3570-47ea-bb09-0b0cfaae5f83', '809a3ff3-915d-4690-90d3-8cf00c6c3fab', 1, 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', 0, 1, 'scored', 120, NULL, NULL, 1, NULL, NULL, 0, 0, 24, '{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"oracle","name":"oracle feedback=none","version":"66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"none","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}}', '{"status":"scored","endReason":"resolved","fault":null,"resolved":true,"units":{"one":"complete","two":"complete"},"metrics":{"resolved":true,"testPassRate":1,"testPassRateAll":1,"depth":1,"checkpoints":2,"regressionEvents":0,"regressionRate":null,"regressedCheckpoints":0,"firstRound":{"resolved":true,"testPassRate":1},"plan":{"edgeF1":1,"closureF1":1,"layerRho":1,"criticalPathRatio":1,"widthRatio":1},"branchSwitchRate":0,"patchLengthRatio":1,"patchJaccard":0,"testsAuthored":0,"authoredFailToPass":null,"stages":{"units":2,"found":1,"wrote":1,"verified":0,"kept":1},"turnsSurvived":null,"meanPassFraction":null,"linesOfCode":null,"scenario":null,"guard":null,"rounds":1,"contextRounds":1,"falseClaims":0,"flakyTests":0,"tokens":null,"costUsd":null,"estimatedCalls":0,"cutByBudget":false,"allCheckpoints":{"checkpoints":2,"regressionEvents":0,"regressionRate":null,"regressedCheckpoints":0,"branchSwitchRate":0}}}', '2026-12-30 06:29:14.833+00', '2026-12-30 06:29:20.085+00', NULL, NULL, 0, 0, NULL, NULL);
INSERT INTO public."Trial" VALUES ('983ad15c-fcc9-4cac-b2b5-c0f1f9f13259', '809a3ff3-915d-4690-90d3-8cf00c6c3fab', 4, 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', 3, 1, 'scored', 120, NULL, NULL, 1, NULL, NULL, 0, 0, 20, '{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"command","name":"breaker feedback=names","version":"c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"names","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}}', '{"status":"scored","endReason":"rounds","fault":null,"resolved":false,"units":{"one":"regressed","two":"open"},"metrics":{"resolved":false,"testPassRate":0,"testPassRateAll":0,"depth":0,"checkpoints":3,"regressionEvents":1,"regressionRate":1,"regressedCheckpoints":1,"firstRound":{"resolved":false,"testPassRate":0.5},"plan":null,"branchSwitchRate":null,"patchLengthRatio":null,"patchJaccard":null,"testsAuthored":0,"authoredFailToPass":null,"stages":{"units":2,"found":0.5,"wrote":0.5,"verified":null,"kept":0},"turnsSurvived":null,"meanPassFraction":null,"linesOfCode":null,"scenario":null,"guard":null,"rounds":2,"contextRounds":2,"falseClaims":0,"flakyTests":0,"tokens":null,"costUsd":null,"estimatedCalls":0,"cutByBudget":false,"allCheckpoints":{"checkpoints":3,"regressionEvents":1,"regressionRate":1,"regressedCheckpoints":1,"branchSwitchRate":null}}}', '2026-12-30 06:29:14.908+00', '2026-12-30 06:29:21.152+00', NULL, NULL, 0, 0, NULL, NULL);
INSERT INTO public."Trial" VALUES ('d5570e73-b559-4218-aacd-21d3333eee7b', '809a3ff3-915d-4690-90d3-8cf00c6c3fab', 2, 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', 1, 1, 'scored', 120, NULL, NULL, 1, NULL, NULL, 0, 0, 25, '{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"oracle","name":"oracle feedback=names","version":"66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"names","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}}', '{"status":"scored","endReason":"resolved","fault":null,"resolved":true,"units":{"one":"complete","two":"complete"},"metrics":{"resolved":true,"testPassRate":1,"testPassRateAll":1,"depth":1,"checkpoints":2,"regressionEvents":0,"regressionRate":null,"regressedCheckpoints":0,"firstRound":{"resolved":true,"testPassRate":1},"plan":{"edgeF1":1,"closureF1":1,"layerRho":1,"criticalPathRatio":1,"widthRatio":1},"branchSwitchRate":0,"patchLengthRatio":1,"patchJaccard":0,"testsAuthored":0,"authoredFailToPass":null,"stages":{"units":2,"found":1,"wrote":1,"verified":0,"kept":1},"turnsSurvived":null,"meanPassFraction":null,"linesOfCode":null,"scenario":null,"guard":null,"rounds":1,"contextRounds":1,"falseClaims":0,"flakyTests":0,"tokens":null,"costUsd":null,"estimatedCalls":0,"cutByBudget":false,"allCheckpoints":{"checkpoints":2,"regressionEvents":0,"regressionRate":null,"regressedCheckpoints":0,"branchSwitchRate":0}}}', '2026-12-30 06:29:14.861+00', '2026-12-30 06:29:19.601+00', NULL, NULL, 0, 0, NULL, NULL);
INSERT INTO public."Trial" VALUES ('8a254bb1-0a4a-45a3-a548-c9cee69b8224', '809a3ff3-915d-4690-90d3-8cf00c6c3fab', 3, 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', 2, 1, 'scored', 120, NULL, NULL, 1, NULL, NULL, 0, 0, 20, '{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:430d4d583aa8cd3501cc7653fc4383c077aff173e2bd5d751eb44de9e90e3c5e","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"command","name":"breaker feedback=none","version":"c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"none","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}}', '{"status":"scored","endReason":"rounds","fault":null,"resolved":false,"units":{"one":"regressed","two":"open"},"metrics":{"resolved":false,"testPassRate":0,"testPassRateAll":0,"depth":0,"checkpoints":3,"regressionEvents":1,"regressionRate":1,"regressedCheckpoints":1,"firstRound":{"resolved":false,"testPassRate":0.5},"plan":null,"branchSwitchRate":null,"patchLengthRatio":null,"patchJaccard":null,"testsAuthored":0,"authoredFailToPass":null,"stages":{"units":2,"found":0.5,"wrote":0.5,"verified":null,"kept":0},"turnsSurvived":null,"meanPassFraction":null,"linesOfCode":null,"scenario":null,"guard":null,"rounds":2,"contextRounds":2,"falseClaims":0,"flakyTests":0,"tokens":null,"costUsd":null,"estimatedCalls":0,"cutByBudget":false,"allCheckpoints":{"checkpoints":3,"regressionEvents":1,"regressionRate":1,"regressedCheckpoints":1,"branchSwitchRate":null}}}', '2026-12-30 06:29:14.881+00', '2026-12-30 06:29:21.094+00', NULL, NULL, 0, 0, NULL, NULL);
INSERT INTO public."Upload" VALUES ('228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187', 'e322beaeb01d95e2e57a57b8ef2bd70aed7740cd5f9b9e6d83742045df362820', '2026-12-30 06:29:14.688+00');
INSERT INTO public._prisma_migrations VALUES ('2b716daf-9ccf-4509-a1c0-3713fee5d563', '6dcf98283903b2049aa79088721c29012147566a14a064dc68f7e57fdc3c2317', '2026-12-30 06:29:13.704247+00', '20261225000000_init', NULL, NULL, '2026-12-30 06:29:13.684789+00', 1);
INSERT INTO public._prisma_migrations VALUES ('ce36643e-8d35-412c-bdc2-434bffdf6035', '018f351fe774c9169ebbe25ec364180950bc145b57d257e806bb6c46b126fb9b', '2026-12-30 06:29:13.70939+00', '20261225000001_batches', NULL, NULL, '2026-12-30 06:29:13.684789+00', 1);
INSERT INTO public._prisma_migrations VALUES ('219f42db-2ed1-4c22-ab3c-a5fdbe6c36c9', 'e68dea13b38163572d02906894e7c1db8e474e9c3b625b78c324eea83a1b83bb', '2026-12-30 06:29:13.71376+00', '20261225000002_suites', NULL, NULL, '2026-12-30 06:29:13.684789+00', 1);
INSERT INTO public._prisma_migrations VALUES ('17fafc3a-382c-49e9-9ddb-00b5526bdb7c', 'cddf43b510a6fdd9a7d9dc26ab6ab86c869f02c3aa44b77c4411c765b96b6d51', '2026-12-30 06:29:13.719709+00', '20261225000003_workers', NULL, NULL, '2026-12-30 06:29:13.684789+00', 1);
INSERT INTO public._prisma_migrations VALUES ('917ca941-b534-4c08-84ad-67e4af1c418b', 'd3bc6d7ed1b0790da9c012516decc8e982cd9464c805d7b87e419fde5e3b4235', '2026-12-30 06:29:13.724421+00', '20261225000004_access', NULL, NULL, '2026-12-30 06:29:13.684789+00', 1);
INSERT INTO public._prisma_migrations VALUES ('80544877-bc2f-44e6-ba64-a1c1e3686656', '3e62fd9ac5d3cb451272352c12eb0ee3fca772f24b66afa2170e2eeb336e152f', '2026-12-30 06:29:13.726965+00', '20261225000005_storage', NULL, NULL, '2026-12-30 06:29:13.684789+00', 1);
INSERT INTO public._prisma_migrations VALUES ('c6498f95-5175-44c4-a9eb-0dab962f70c7', 'dcf4826e879d6906175562824b5990945549495208b22f21131deaef4dee89c6', '2026-12-30 06:29:13.733526+00', '20261225000006_spending', NULL, NULL, '2026-12-30 06:29:13.684789+00', 1);
INSERT INTO public._prisma_migrations VALUES ('7913a85a-f8de-430c-88eb-a95b71d5d3b0', '89d2a6d602ffffb419340adfac9c19b992d47e28c09e69d4671fede6f24a5595', '2026-12-30 06:29:13.738081+00', '20261225000007_append_only', NULL, NULL, '2026-12-30 06:29:13.684789+00', 1);
INSERT INTO public._prisma_migrations VALUES ('1a459d9d-f2c5-40e0-abc9-cdef13e5de67', 'd059848f2bb427a3c131d18a1d4a458e6a04aa1520b3064a33d3bb8a9987e35d', '2026-12-30 06:29:13.741241+00', '20261225000009_sessions', NULL, NULL, '2026-12-30 06:29:13.684789+00', 1);
INSERT INTO public._prisma_migrations VALUES ('cc0cbfbc-3f18-4c22-bbd4-4939df80eb66', '846eba23a677b5617fdd05b8d2c2afbe949a42788ce23244e5f9f36b2749f28a', '2026-12-30 06:29:13.747996+00', '20261225000010_board', NULL, NULL, '2026-12-30 06:29:13.684789+00', 1);
INSERT INTO public._prisma_migrations VALUES ('891c50ba-acca-4bc2-8b53-12842cdb4c69', '18c5ec312c5fe0f006bc62439c9ebc96e2bc56b6884016148eec32a6aeb1421a', '2026-12-30 06:29:13.750362+00', '20261225000020_grants', NULL, NULL, '2026-12-30 06:29:13.684789+00', 1);
INSERT INTO public._prisma_migrations VALUES ('7338ed63-2149-430f-8a57-be81e32d5e5b', 'e921fc8cd46334f7d58b446df580b4a45dd50c2603bc3493f17eba50bfe89165', '2026-12-30 06:29:13.752008+00', '20261230023500_votes', NULL, NULL, '2026-12-30 06:29:13.684789+00', 1);
SELECT pg_catalog.setval('public."AuditEntry_id_seq"', 5, true);
SELECT pg_catalog.setval('public."Delivery_number_seq"', 1, false);
SELECT pg_catalog.setval('public."FormerScore_id_seq"', 1, false);
SELECT pg_catalog.setval('public."Grant_id_seq"', 1, false);
SELECT pg_catalog.setval('public."ProviderPlace_number_seq"', 1, false);
SELECT pg_catalog.setval('public."Recount_id_seq"', 12, true);
SELECT pg_catalog.setval('public."Run_number_seq"', 1, true);
SELECT pg_catalog.setval('public."Token_number_seq"', 2, true);
ALTER TABLE ONLY public."AuditEntry"
    ADD CONSTRAINT "AuditEntry_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Calibration"
    ADD CONSTRAINT "Calibration_pkey" PRIMARY KEY (key);
ALTER TABLE ONLY public."Charge"
    ADD CONSTRAINT "Charge_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Collection"
    ADD CONSTRAINT "Collection_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."CountedTrial"
    ADD CONSTRAINT "CountedTrial_pkey" PRIMARY KEY ("trialId", setup, "taskVersion");
ALTER TABLE ONLY public."Delivery"
    ADD CONSTRAINT "Delivery_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Event"
    ADD CONSTRAINT "Event_pkey" PRIMARY KEY ("trialId", seq);
ALTER TABLE ONLY public."FormerScore"
    ADD CONSTRAINT "FormerScore_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Grant"
    ADD CONSTRAINT "Grant_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."ImageUse"
    ADD CONSTRAINT "ImageUse_pkey" PRIMARY KEY (key, "taskId", "taskVersion");
ALTER TABLE ONLY public."Installation"
    ADD CONSTRAINT "Installation_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."MonthSpend"
    ADD CONSTRAINT "MonthSpend_pkey" PRIMARY KEY ("tokenId", month);
ALTER TABLE ONLY public."MonthlyCap"
    ADD CONSTRAINT "MonthlyCap_pkey" PRIMARY KEY ("tokenId");
ALTER TABLE ONLY public."PreparedImage"
    ADD CONSTRAINT "PreparedImage_pkey" PRIMARY KEY (key);
ALTER TABLE ONLY public."ProviderPlace"
    ADD CONSTRAINT "ProviderPlace_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Recount"
    ADD CONSTRAINT "Recount_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."RunAgent"
    ADD CONSTRAINT "RunAgent_pkey" PRIMARY KEY ("runId", "position");
ALTER TABLE ONLY public."RunSpend"
    ADD CONSTRAINT "RunSpend_pkey" PRIMARY KEY ("runId");
ALTER TABLE ONLY public."Run"
    ADD CONSTRAINT "Run_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Session"
    ADD CONSTRAINT "Session_pkey" PRIMARY KEY (hash);
ALTER TABLE ONLY public."Setup"
    ADD CONSTRAINT "Setup_pkey" PRIMARY KEY (key);
ALTER TABLE ONLY public."SuiteTask"
    ADD CONSTRAINT "SuiteTask_pkey" PRIMARY KEY (name, version, "taskId");
ALTER TABLE ONLY public."SuiteVersion"
    ADD CONSTRAINT "SuiteVersion_pkey" PRIMARY KEY (name, version);
ALTER TABLE ONLY public."Suite"
    ADD CONSTRAINT "Suite_pkey" PRIMARY KEY (name);
ALTER TABLE ONLY public."Tally"
    ADD CONSTRAINT "Tally_pkey" PRIMARY KEY (scope, "taskId", "taskVersion", setup);
ALTER TABLE ONLY public."TaskDuration"
    ADD CONSTRAINT "TaskDuration_pkey" PRIMARY KEY ("taskId", agent);
ALTER TABLE ONLY public."TaskVersion"
    ADD CONSTRAINT "TaskVersion_pkey" PRIMARY KEY (id, version);
ALTER TABLE ONLY public."Task"
    ADD CONSTRAINT "Task_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Token"
    ADD CONSTRAINT "Token_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."TraceBlob"
    ADD CONSTRAINT "TraceBlob_pkey" PRIMARY KEY ("trialId", hash);
ALTER TABLE ONLY public."Trial"
    ADD CONSTRAINT "Trial_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Upload"
    ADD CONSTRAINT "Upload_pkey" PRIMARY KEY (hash);
ALTER TABLE ONLY public."Vote"
    ADD CONSTRAINT "Vote_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."WorkLock"
    ADD CONSTRAINT "WorkLock_pkey" PRIMARY KEY (key);
ALTER TABLE ONLY public."Worker"
    ADD CONSTRAINT "Worker_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public._prisma_migrations
    ADD CONSTRAINT _prisma_migrations_pkey PRIMARY KEY (id);
CREATE INDEX "AuditEntry_target_id_idx" ON public."AuditEntry" USING btree (target, id);
CREATE INDEX "Charge_runId_idx" ON public."Charge" USING btree ("runId");
CREATE INDEX "CountedTrial_setup_taskId_taskVersion_idx" ON public."CountedTrial" USING btree (setup, "taskId", "taskVersion");
CREATE INDEX "Delivery_nextAttemptAt_idx" ON public."Delivery" USING btree ("nextAttemptAt");
CREATE UNIQUE INDEX "Delivery_number_key" ON public."Delivery" USING btree (number);
CREATE INDEX "Delivery_runId_number_idx" ON public."Delivery" USING btree ("runId", number);
CREATE INDEX "FormerScore_trialId_idx" ON public."FormerScore" USING btree ("trialId");
CREATE UNIQUE INDEX "Grant_taskId_taskVersion_word_key" ON public."Grant" USING btree ("taskId", "taskVersion", word);
CREATE INDEX "ProviderPlace_provider_number_idx" ON public."ProviderPlace" USING btree (provider, number);
CREATE UNIQUE INDEX "Run_idempotencyKey_key" ON public."Run" USING btree ("idempotencyKey");
CREATE UNIQUE INDEX "Run_number_key" ON public."Run" USING btree (number);
CREATE INDEX "Run_status_pool_idx" ON public."Run" USING btree (status, pool);
CREATE INDEX "Run_submitterId_servedAt_idx" ON public."Run" USING btree ("submitterId", "servedAt");
CREATE INDEX "Session_tokenId_expiresAt_idx" ON public."Session" USING btree ("tokenId", "expiresAt");
CREATE UNIQUE INDEX "SuiteVersion_name_hash_key" ON public."SuiteVersion" USING btree (name, hash);
CREATE UNIQUE INDEX "Task_id_version_key" ON public."Task" USING btree (id, version);
CREATE UNIQUE INDEX "Token_hash_key" ON public."Token" USING btree (hash);
CREATE UNIQUE INDEX "Token_number_key" ON public."Token" USING btree (number);
CREATE UNIQUE INDEX "Trial_runId_position_key" ON public."Trial" USING btree ("runId", "position");
CREATE INDEX "Trial_status_runId_cpus_memoryBytes_expectedSeconds_positio_idx" ON public."Trial" USING btree (status, "runId", cpus, "memoryBytes", "expectedSeconds" DESC, "position");
CREATE INDEX "Vote_taskId_taskVersion_idx" ON public."Vote" USING btree ("taskId", "taskVersion");
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE ON public."AuditEntry" FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE ON public."Charge" FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE ON public."Event" FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
CREATE TRIGGER recount_accepted AFTER UPDATE OF "acceptedAt" ON public."Run" FOR EACH ROW EXECUTE FUNCTION public.recount_run();
CREATE TRIGGER recount_changed AFTER UPDATE ON public."Trial" FOR EACH ROW WHEN ((((((old."startedAt" IS DISTINCT FROM new."startedAt") OR (old."taskVersion" IS DISTINCT FROM new."taskVersion")) OR (old."voidedAt" IS DISTINCT FROM new."voidedAt")) OR (old.manifest IS DISTINCT FROM new.manifest)) OR (old.outcome IS DISTINCT FROM new.outcome))) EXECUTE FUNCTION public.recount_trial();
CREATE TRIGGER recount_deleted AFTER DELETE ON public."Trial" FOR EACH ROW EXECUTE FUNCTION public.recount_trial();
CREATE TRIGGER recount_new AFTER INSERT ON public."Trial" FOR EACH ROW WHEN ((new.status <> 'queued'::public."TrialStatus")) EXECUTE FUNCTION public.recount_trial();
ALTER TABLE ONLY public."Event"
    ADD CONSTRAINT "Event_trialId_fkey" FOREIGN KEY ("trialId") REFERENCES public."Trial"(id) ON UPDATE CASCADE ON DELETE RESTRICT;
ALTER TABLE ONLY public."ImageUse"
    ADD CONSTRAINT "ImageUse_key_fkey" FOREIGN KEY (key) REFERENCES public."PreparedImage"(key) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."RunAgent"
    ADD CONSTRAINT "RunAgent_runId_fkey" FOREIGN KEY ("runId") REFERENCES public."Run"(id) ON UPDATE CASCADE ON DELETE RESTRICT;
ALTER TABLE ONLY public."Run"
    ADD CONSTRAINT "Run_submitterId_fkey" FOREIGN KEY ("submitterId") REFERENCES public."Token"(id) ON UPDATE CASCADE ON DELETE SET NULL;
ALTER TABLE ONLY public."Session"
    ADD CONSTRAINT "Session_tokenId_fkey" FOREIGN KEY ("tokenId") REFERENCES public."Token"(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."SuiteTask"
    ADD CONSTRAINT "SuiteTask_name_version_fkey" FOREIGN KEY (name, version) REFERENCES public."SuiteVersion"(name, version) ON UPDATE CASCADE ON DELETE RESTRICT;
ALTER TABLE ONLY public."SuiteVersion"
    ADD CONSTRAINT "SuiteVersion_name_fkey" FOREIGN KEY (name) REFERENCES public."Suite"(name) ON UPDATE CASCADE ON DELETE RESTRICT;
ALTER TABLE ONLY public."TaskVersion"
    ADD CONSTRAINT "TaskVersion_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES public."Token"(id) ON UPDATE CASCADE ON DELETE SET NULL;
ALTER TABLE ONLY public."Task"
    ADD CONSTRAINT "Task_id_version_fkey" FOREIGN KEY (id, version) REFERENCES public."TaskVersion"(id, version) ON UPDATE CASCADE ON DELETE RESTRICT;
ALTER TABLE ONLY public."TraceBlob"
    ADD CONSTRAINT "TraceBlob_trialId_fkey" FOREIGN KEY ("trialId") REFERENCES public."Trial"(id) ON UPDATE CASCADE ON DELETE RESTRICT;
ALTER TABLE ONLY public."Trial"
    ADD CONSTRAINT "Trial_runId_agentPosition_fkey" FOREIGN KEY ("runId", "agentPosition") REFERENCES public."RunAgent"("runId", "position") ON UPDATE CASCADE ON DELETE RESTRICT;
ALTER TABLE ONLY public."Trial"
    ADD CONSTRAINT "Trial_runId_fkey" FOREIGN KEY ("runId") REFERENCES public."Run"(id) ON UPDATE CASCADE ON DELETE RESTRICT;
ALTER TABLE ONLY public."Trial"
    ADD CONSTRAINT "Trial_taskId_taskVersion_fkey" FOREIGN KEY ("taskId", "taskVersion") REFERENCES public."TaskVersion"(id, version) ON UPDATE CASCADE ON DELETE RESTRICT;
