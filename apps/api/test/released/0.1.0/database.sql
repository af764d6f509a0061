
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
INSERT INTO public."AuditEntry" VALUES (1, '2026-12-30 03:40:25.399+00', 'first', 'admin', '127.0.0.1', 'POST /v1/estimates', NULL, 200, NULL);
INSERT INTO public."AuditEntry" VALUES (2, '2026-12-30 03:40:25.485+00', 'first', 'admin', '127.0.0.1', 'task.add', 'words@8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', 201, NULL);
INSERT INTO public."AuditEntry" VALUES (3, '2026-12-30 03:40:25.51+00', 'first', 'admin', '127.0.0.1', 'agent.upload', '228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187', 201, NULL);
INSERT INTO public."AuditEntry" VALUES (4, '2026-12-30 03:40:25.534+00', 'first', 'admin', '127.0.0.1', 'agent.upload', '228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187', 200, NULL);
INSERT INTO public."AuditEntry" VALUES (5, '2026-12-30 03:40:25.65+00', 'first', 'admin', '127.0.0.1', 'run.create', '80e14214-33ea-477a-9e0f-ccb3066fe8cf', 202, NULL);
INSERT INTO public."AuditEntry" VALUES (6, '2026-12-30 03:40:34.543+00', 'first', 'admin', '127.0.0.1', 'run.export', '80e14214-33ea-477a-9e0f-ccb3066fe8cf', 200, NULL);
INSERT INTO public."Calibration" VALUES ('0.1.0 8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f docker sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f', '{"calibrated":true,"baseline":null,"units":[{"id":"one","needs":[],"tests":["exit status"],"retires":[]},{"id":"two","needs":["one"],"tests":["exit status"],"retires":[]}]}', '2026-12-30 03:40:26.552+00');
INSERT INTO public."CountedTrial" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 'e136862f982a502b95ee7d9609863851', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '80e14214-33ea-477a-9e0f-ccb3066fe8cf', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[0,1],"testPassRate":[0,1],"testPassRateAll":[0,1],"depth":[0,1],"checkpoints":[3,1],"regressionEvents":[1,1],"regressionRate":[1,1],"regressedCheckpoints":[1,1],"firstRound.resolved":[0,1],"firstRound.testPassRate":[0.5,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[0.5,1],"stages.wrote":[0.5,1],"stages.kept":[0,1],"rounds":[2,1],"contextRounds":[2,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[3,1],"allCheckpoints.regressionEvents":[1,1],"allCheckpoints.regressionRate":[1,1],"allCheckpoints.regressedCheckpoints":[1,1]},"images":["sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f"],"latest":{"id":"c0c8898c-747e-42f6-968f-d19e0170dba5","at":"2026-12-30T03:40:25.690Z"},"firstAt":"2026-12-30T03:40:25.690Z","lastAt":"2026-12-30T03:40:25.690Z","earliest":{"at":"2026-12-30T03:40:25.690Z","resolved":false}}');
INSERT INTO public."CountedTrial" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', '70d852eef0990dc9d7f9eee52ce6e095', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '80e14214-33ea-477a-9e0f-ccb3066fe8cf', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[1,1],"testPassRate":[1,1],"testPassRateAll":[1,1],"depth":[1,1],"checkpoints":[2,1],"regressionEvents":[0,1],"regressedCheckpoints":[0,1],"firstRound.resolved":[1,1],"firstRound.testPassRate":[1,1],"plan.edgeF1":[1,1],"plan.closureF1":[1,1],"plan.layerRho":[1,1],"plan.criticalPathRatio":[1,1],"plan.widthRatio":[1,1],"branchSwitchRate":[0,1],"patchLengthRatio":[1,1],"patchJaccard":[0,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[1,1],"stages.wrote":[1,1],"stages.verified":[0,1],"stages.kept":[1,1],"rounds":[1,1],"contextRounds":[1,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[2,1],"allCheckpoints.regressionEvents":[0,1],"allCheckpoints.regressedCheckpoints":[0,1],"allCheckpoints.branchSwitchRate":[0,1]},"images":["sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f"],"latest":{"id":"f21c0444-ec8e-44c7-b5eb-f7498aaf36ab","at":"2026-12-30T03:40:25.654Z"},"firstAt":"2026-12-30T03:40:25.654Z","lastAt":"2026-12-30T03:40:25.654Z","earliest":{"at":"2026-12-30T03:40:25.654Z","resolved":true}}');
INSERT INTO public."CountedTrial" VALUES ('c881b421-2f39-4086-b5f0-482822686247', '4194485d7f6a760e5f89ba8785e497d4', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '80e14214-33ea-477a-9e0f-ccb3066fe8cf', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[1,1],"testPassRate":[1,1],"testPassRateAll":[1,1],"depth":[1,1],"checkpoints":[2,1],"regressionEvents":[0,1],"regressedCheckpoints":[0,1],"firstRound.resolved":[1,1],"firstRound.testPassRate":[1,1],"plan.edgeF1":[1,1],"plan.closureF1":[1,1],"plan.layerRho":[1,1],"plan.criticalPathRatio":[1,1],"plan.widthRatio":[1,1],"branchSwitchRate":[0,1],"patchLengthRatio":[1,1],"patchJaccard":[0,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[1,1],"stages.wrote":[1,1],"stages.verified":[0,1],"stages.kept":[1,1],"rounds":[1,1],"contextRounds":[1,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[2,1],"allCheckpoints.regressionEvents":[0,1],"allCheckpoints.regressedCheckpoints":[0,1],"allCheckpoints.branchSwitchRate":[0,1]},"images":["sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f"],"latest":{"id":"c881b421-2f39-4086-b5f0-482822686247","at":"2026-12-30T03:40:25.608Z"},"firstAt":"2026-12-30T03:40:25.608Z","lastAt":"2026-12-30T03:40:25.608Z","earliest":{"at":"2026-12-30T03:40:25.608Z","resolved":true}}');
INSERT INTO public."CountedTrial" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 'bc689cc534c0fc0c70007198024cfb2d', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '80e14214-33ea-477a-9e0f-ccb3066fe8cf', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[0,1],"testPassRate":[0,1],"testPassRateAll":[0,1],"depth":[0,1],"checkpoints":[3,1],"regressionEvents":[1,1],"regressionRate":[1,1],"regressedCheckpoints":[1,1],"firstRound.resolved":[0,1],"firstRound.testPassRate":[0.5,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[0.5,1],"stages.wrote":[0.5,1],"stages.kept":[0,1],"rounds":[2,1],"contextRounds":[2,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[3,1],"allCheckpoints.regressionEvents":[1,1],"allCheckpoints.regressionRate":[1,1],"allCheckpoints.regressedCheckpoints":[1,1]},"images":["sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f"],"latest":{"id":"6473f027-8f0c-47f7-a298-255e7e5bcd50","at":"2026-12-30T03:40:25.725Z"},"firstAt":"2026-12-30T03:40:25.725Z","lastAt":"2026-12-30T03:40:25.725Z","earliest":{"at":"2026-12-30T03:40:25.725Z","resolved":false}}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 1, 'trial.preparing', 1, '2026-12-30 03:40:25.684+00', '{"type":"trial.preparing","step":"image"}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 1, 'trial.preparing', 1, '2026-12-30 03:40:25.698+00', '{"type":"trial.preparing","step":"image"}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 1, 'trial.preparing', 1, '2026-12-30 03:40:25.734+00', '{"type":"trial.preparing","step":"image"}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 1, 'trial.preparing', 1, '2026-12-30 03:40:25.75+00', '{"type":"trial.preparing","step":"image"}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 2, 'trial.preparing', 1, '2026-12-30 03:40:25.861+00', '{"type":"trial.preparing","step":"calibration"}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 2, 'trial.preparing', 1, '2026-12-30 03:40:26.28+00', '{"type":"trial.preparing","step":"agent"}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 2, 'trial.preparing', 1, '2026-12-30 03:40:26.281+00', '{"type":"trial.preparing","step":"agent"}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 2, 'trial.started', 1, '2026-12-30 03:40:26.589+00', '{"type":"trial.started","manifest":{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"oracle","name":"oracle feedback=names","version":"66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"names","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}},"graph":{"calibrated":true,"baseline":null,"units":[{"id":"one","needs":[],"tests":["exit status"],"retires":[]},{"id":"two","needs":["one"],"tests":["exit status"],"retires":[]}]}}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 3, 'round.ended', 1, '2026-12-30 03:40:26.589+00', '{"type":"round.ended","round":0,"boundary":{"snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","notes":null,"home":null,"policyState":null,"agentState":null,"timeSpentMs":0},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 3, 'trial.started', 1, '2026-12-30 03:40:26.591+00', '{"type":"trial.started","manifest":{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"oracle","name":"oracle feedback=none","version":"66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"none","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}},"graph":{"calibrated":true,"baseline":null,"units":[{"id":"one","needs":[],"tests":["exit status"],"retires":[]},{"id":"two","needs":["one"],"tests":["exit status"],"retires":[]}]}}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 4, 'round.ended', 1, '2026-12-30 03:40:26.591+00', '{"type":"round.ended","round":0,"boundary":{"snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","notes":null,"home":null,"policyState":null,"agentState":null,"timeSpentMs":0},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 3, 'trial.started', 1, '2026-12-30 03:40:26.633+00', '{"type":"trial.started","manifest":{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"command","name":"breaker feedback=none","version":"c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"none","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}},"graph":{"calibrated":true,"baseline":null,"units":[{"id":"one","needs":[],"tests":["exit status"],"retires":[]},{"id":"two","needs":["one"],"tests":["exit status"],"retires":[]}]}}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 4, 'round.ended', 1, '2026-12-30 03:40:26.633+00', '{"type":"round.ended","round":0,"boundary":{"snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","notes":null,"home":null,"policyState":null,"agentState":null,"timeSpentMs":0},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 3, 'trial.started', 1, '2026-12-30 03:40:26.846+00', '{"type":"trial.started","manifest":{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"command","name":"breaker feedback=names","version":"c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"names","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}},"graph":{"calibrated":true,"baseline":null,"units":[{"id":"one","needs":[],"tests":["exit status"],"retires":[]},{"id":"two","needs":["one"],"tests":["exit status"],"retires":[]}]}}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 4, 'round.ended', 1, '2026-12-30 03:40:26.846+00', '{"type":"round.ended","round":0,"boundary":{"snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","notes":null,"home":null,"policyState":null,"agentState":null,"timeSpentMs":0},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 5, 'checkpoint.graded', 1, '2026-12-30 03:40:27.132+00', '{"type":"checkpoint.graded","checkpoint":0,"round":0,"kind":"round","snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","results":[{"unit":"one","test":"exit status","status":"failed","message":"The command exited with status 2"}],"unfinished":[],"log":"250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc","progress":{"released":["one"],"completed":[],"regressions":[],"obligations":0,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":1}}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 4, 'checkpoint.graded', 1, '2026-12-30 03:40:28.367+00', '{"type":"checkpoint.graded","checkpoint":0,"round":0,"kind":"round","snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","results":[{"unit":"one","test":"exit status","status":"failed","message":"The command exited with status 2"}],"unfinished":[],"log":"250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc","progress":{"released":["one"],"completed":[],"regressions":[],"obligations":0,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":1}}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 5, 'checkpoint.graded', 1, '2026-12-30 03:40:28.813+00', '{"type":"checkpoint.graded","checkpoint":0,"round":0,"kind":"round","snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","results":[{"unit":"one","test":"exit status","status":"failed","message":"The command exited with status 2"}],"unfinished":[],"log":"250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc","progress":{"released":["one"],"completed":[],"regressions":[],"obligations":0,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":1}}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 10, 'agent.stepped', 1, '2026-12-30 03:40:29.526+00', '{"type":"agent.stepped","round":1,"step":{"kind":"message","text":"Implementing one."}}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 5, 'checkpoint.graded', 1, '2026-12-30 03:40:29.27+00', '{"type":"checkpoint.graded","checkpoint":0,"round":0,"kind":"round","snapshot":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","results":[{"unit":"one","test":"exit status","status":"failed","message":"The command exited with status 2"}],"unfinished":[],"log":"250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc","progress":{"released":["one"],"completed":[],"regressions":[],"obligations":0,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":1}}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 6, 'round.started', 1, '2026-12-30 03:40:29.35+00', '{"type":"round.started","round":1,"disclosed":["one","two"]}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 7, 'agent.stepped', 1, '2026-12-30 03:40:29.494+00', '{"type":"agent.stepped","round":1,"step":{"kind":"message","text":"Planning 2 units, with 1 edge."}}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 8, 'agent.stepped', 1, '2026-12-30 03:40:29.494+00', '{"type":"agent.stepped","round":1,"step":{"kind":"call","id":"call-1","tool":"write","input":"{\"paths\":[\".loopyard/plan.json\"]}"}}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 9, 'agent.stepped', 1, '2026-12-30 03:40:29.519+00', '{"type":"agent.stepped","round":1,"step":{"kind":"result","id":"call-1","output":"Wrote 1 file.","isError":false}}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 13, 'agent.stepped', 1, '2026-12-30 03:40:29.567+00', '{"type":"agent.stepped","round":1,"step":{"kind":"message","text":"Implementing two."}}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 14, 'agent.stepped', 1, '2026-12-30 03:40:29.567+00', '{"type":"agent.stepped","round":1,"step":{"kind":"call","id":"call-3","tool":"write","input":"{\"unit\":\"two\",\"paths\":[\"two.txt\",\".loopyard/done/two\"]}"}}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 9, 'agent.stepped', 1, '2026-12-30 03:40:30.139+00', '{"type":"agent.stepped","round":1,"step":{"kind":"message","text":"Implementing one."}}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 10, 'agent.stepped', 1, '2026-12-30 03:40:30.139+00', '{"type":"agent.stepped","round":1,"step":{"kind":"call","id":"call-2","tool":"write","input":"{\"unit\":\"one\",\"paths\":[\"one.txt\",\".loopyard/done/one\"]}"}}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 12, 'agent.stepped', 1, '2026-12-30 03:40:30.158+00', '{"type":"agent.stepped","round":1,"step":{"kind":"message","text":"Implementing two."}}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 13, 'agent.stepped', 1, '2026-12-30 03:40:30.158+00', '{"type":"agent.stepped","round":1,"step":{"kind":"call","id":"call-3","tool":"write","input":"{\"unit\":\"two\",\"paths\":[\"two.txt\",\".loopyard/done/two\"]}"}}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 14, 'agent.stepped', 1, '2026-12-30 03:40:30.186+00', '{"type":"agent.stepped","round":1,"step":{"kind":"result","id":"call-3","output":"Wrote 2 files.","isError":false}}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 19, 'checkpoint.graded', 1, '2026-12-30 03:40:30.316+00', '{"type":"checkpoint.graded","checkpoint":1,"round":1,"kind":"round","snapshot":"56914e0ee6c4dc59191821a5f9804a796000ca62dcacd452a7ddea5895fc4062","results":[{"unit":"one","test":"exit status","status":"passed"},{"unit":"two","test":"exit status","status":"passed"}],"unfinished":[],"log":null,"progress":{"released":["two"],"completed":["one","two"],"regressions":[],"obligations":0,"frontier":[],"unitsComplete":2,"units":2,"testsPassing":2,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 15, 'agent.exited', 1, '2026-12-30 03:40:30.366+00', '{"type":"agent.exited","round":1,"outcome":"exited","exitCode":0,"durationMs":98,"prompt":"97ed31a8aa4f74c85c432fc9d7ed2831f2fbe89615f6a1d9537e4e7dacc2e00c","log":"2c85d972202d0bc0ea8c727b2b00709a5f71ce58d920b9c4f48dae0ddab72262","outputBytes":20}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 16, 'plan.read', 1, '2026-12-30 03:40:30.584+00', '{"type":"plan.read","round":1,"plan":{"nodes":["one","two"],"edges":[{"from":"one","to":"two"}]},"problem":null}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 17, 'round.ended', 1, '2026-12-30 03:40:30.584+00', '{"type":"round.ended","round":1,"boundary":{"snapshot":"56914e0ee6c4dc59191821a5f9804a796000ca62dcacd452a7ddea5895fc4062","notes":"63a2c5eabe17330157b8b129a6aac3f7222145a37e34ac78a241f843e88d7a61","home":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","timeSpentMs":98,"policyState":null,"agentState":{"applied":["one","two"],"isDamaged":false,"calls":3}},"claims":["one","two"],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 7, 'agent.exited', 1, '2026-12-30 03:40:30.973+00', '{"type":"agent.exited","round":1,"outcome":"exited","exitCode":0,"durationMs":125,"prompt":"07b641f0f240528aa686e5c588a76e3d21b40a8442293cd4957968e35a6c4846","log":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","outputBytes":0}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 8, 'plan.read', 1, '2026-12-30 03:40:31.073+00', '{"type":"plan.read","round":1,"plan":null,"problem":".loopyard/plan.json is missing, or is not a regular file"}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 9, 'round.ended', 1, '2026-12-30 03:40:31.073+00', '{"type":"round.ended","round":1,"boundary":{"snapshot":"25d359731be5ce1fa6291ea87f9e64a8d3fc6039fc7d8d1be8e98832556a8e61","notes":"0594c43a67e737254b048d46606e6dc98b48e1b8b48bbc6e75610a7509c71374","home":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","timeSpentMs":125,"policyState":null,"agentState":null},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 10, 'checkpoint.graded', 1, '2026-12-30 03:40:31.105+00', '{"type":"checkpoint.graded","checkpoint":1,"round":1,"kind":"round","snapshot":"25d359731be5ce1fa6291ea87f9e64a8d3fc6039fc7d8d1be8e98832556a8e61","results":[{"unit":"one","test":"exit status","status":"passed"},{"unit":"two","test":"exit status","status":"failed","message":"The command exited with status 2"}],"unfinished":[],"log":"25bddd41085441951a1b3e692cfb8d8d354167dcc91e0f5a7f217b42a545745e","progress":{"released":["two"],"completed":["one"],"regressions":[],"obligations":0,"frontier":["two"],"unitsComplete":1,"units":2,"testsPassing":1,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 20, 'checkpoint.confirmed', 1, '2026-12-30 03:40:31.491+00', '{"type":"checkpoint.confirmed","checkpoint":1,"results":[],"unfinished":[],"log":null,"progress":{"released":["two"],"completed":["one","two"],"regressions":[],"obligations":0,"frontier":[],"unitsComplete":2,"units":2,"testsPassing":2,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 19, 'checkpoint.confirmed', 1, '2026-12-30 03:40:32.037+00', '{"type":"checkpoint.confirmed","checkpoint":1,"results":[],"unfinished":[],"log":null,"progress":{"released":["two"],"completed":["one","two"],"regressions":[],"obligations":0,"frontier":[],"unitsComplete":2,"units":2,"testsPassing":2,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 22, 'patch.measured', 1, '2026-12-30 03:40:32.437+00', '{"type":"patch.measured","counts":{"files":2,"filesLeftOut":0,"agentLines":2,"referenceLines":2,"sharedTokens":2,"allTokens":2},"problem":null}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 23, 'authored.measured', 1, '2026-12-30 03:40:32.517+00', '{"type":"authored.measured","counts":{"files":0,"tests":0,"failToPass":0},"problem":null}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 13, 'round.ended', 1, '2026-12-30 03:40:32.668+00', '{"type":"round.ended","round":2,"boundary":{"snapshot":"9f83eb3605222fadbcd04a2d05876c3cb502b58a4ed72d5fc8c3e1fa14479dd0","notes":"f1a23274bdd7287eb283d6301cdc51c83182e79f84d5bca3e6cc5131ac092081","home":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","timeSpentMs":881,"policyState":null,"agentState":null},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 12, 'agent.exited', 1, '2026-12-30 03:40:32.677+00', '{"type":"agent.exited","round":2,"outcome":"exited","exitCode":0,"durationMs":710,"prompt":"164004befd4304e5896cdad478ca8e6a03ca551e1d7843e9505784de6af9039e","log":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","outputBytes":0}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 18, 'patch.measured', 1, '2026-12-30 03:40:33.948+00', '{"type":"patch.measured","counts":null,"problem":"no unit is complete"}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 11, 'agent.stepped', 1, '2026-12-30 03:40:29.526+00', '{"type":"agent.stepped","round":1,"step":{"kind":"call","id":"call-2","tool":"write","input":"{\"unit\":\"one\",\"paths\":[\"one.txt\",\".loopyard/done/one\"]}"}}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 12, 'agent.stepped', 1, '2026-12-30 03:40:29.554+00', '{"type":"agent.stepped","round":1,"step":{"kind":"result","id":"call-2","output":"Wrote 2 files.","isError":false}}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 15, 'agent.stepped', 1, '2026-12-30 03:40:29.582+00', '{"type":"agent.stepped","round":1,"step":{"kind":"result","id":"call-3","output":"Wrote 2 files.","isError":false}}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 16, 'agent.exited', 1, '2026-12-30 03:40:29.77+00', '{"type":"agent.exited","round":1,"outcome":"exited","exitCode":0,"durationMs":89,"prompt":"85ae636b2c069a8fbacdc95c4ddf80d8e12260ee32152d8d7b2ea8e0bfe44a68","log":"2c85d972202d0bc0ea8c727b2b00709a5f71ce58d920b9c4f48dae0ddab72262","outputBytes":20}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 6, 'round.started', 1, '2026-12-30 03:40:29.896+00', '{"type":"round.started","round":1,"disclosed":["one","two"]}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 17, 'plan.read', 1, '2026-12-30 03:40:29.945+00', '{"type":"plan.read","round":1,"plan":{"nodes":["one","two"],"edges":[{"from":"one","to":"two"}]},"problem":null}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 18, 'round.ended', 1, '2026-12-30 03:40:29.945+00', '{"type":"round.ended","round":1,"boundary":{"snapshot":"56914e0ee6c4dc59191821a5f9804a796000ca62dcacd452a7ddea5895fc4062","notes":"20acb3d008669fe8f4d8a43c96007c3aa3c6aa57f29c551556689b683b7e9721","home":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","timeSpentMs":89,"policyState":null,"agentState":{"applied":["one","two"],"isDamaged":false,"calls":3}},"claims":["one","two"],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 5, 'round.started', 1, '2026-12-30 03:40:30.025+00', '{"type":"round.started","round":1,"disclosed":["one","two"]}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 6, 'agent.stepped', 1, '2026-12-30 03:40:30.086+00', '{"type":"agent.stepped","round":1,"step":{"kind":"message","text":"Planning 2 units, with 1 edge."}}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 7, 'agent.stepped', 1, '2026-12-30 03:40:30.086+00', '{"type":"agent.stepped","round":1,"step":{"kind":"call","id":"call-1","tool":"write","input":"{\"paths\":[\".loopyard/plan.json\"]}"}}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 8, 'agent.stepped', 1, '2026-12-30 03:40:30.126+00', '{"type":"agent.stepped","round":1,"step":{"kind":"result","id":"call-1","output":"Wrote 1 file.","isError":false}}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 11, 'agent.stepped', 1, '2026-12-30 03:40:30.151+00', '{"type":"agent.stepped","round":1,"step":{"kind":"result","id":"call-2","output":"Wrote 2 files.","isError":false}}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 7, 'agent.exited', 1, '2026-12-30 03:40:30.334+00', '{"type":"agent.exited","round":1,"outcome":"exited","exitCode":0,"durationMs":161,"prompt":"32ecdf01a5f5133678d80275c883fd78140213e38f23701958ca6ebe0e4a0192","log":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","outputBytes":0}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 21, 'sealed.graded', 1, '2026-12-30 03:40:31.497+00', '{"type":"sealed.graded","results":[],"unfinished":[],"log":null}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 22, 'files.measured', 1, '2026-12-30 03:40:31.507+00', '{"type":"files.measured","counts":{"touched":0},"problem":null}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 17, 'sealed.graded', 1, '2026-12-30 03:40:33.535+00', '{"type":"sealed.graded","results":[],"unfinished":[],"log":null}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 18, 'files.measured', 1, '2026-12-30 03:40:33.567+00', '{"type":"files.measured","counts":{"touched":0},"problem":null}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 20, 'authored.measured', 1, '2026-12-30 03:40:33.581+00', '{"type":"authored.measured","counts":{"files":0,"tests":0,"failToPass":0},"problem":null}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 16, 'sealed.graded', 1, '2026-12-30 03:40:33.908+00', '{"type":"sealed.graded","results":[],"unfinished":[],"log":null}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 17, 'files.measured', 1, '2026-12-30 03:40:33.943+00', '{"type":"files.measured","counts":{"touched":0},"problem":null}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 6, 'round.started', 1, '2026-12-30 03:40:30.462+00', '{"type":"round.started","round":1,"disclosed":["one","two"]}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 8, 'plan.read', 1, '2026-12-30 03:40:30.562+00', '{"type":"plan.read","round":1,"plan":null,"problem":".loopyard/plan.json is missing, or is not a regular file"}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 9, 'round.ended', 1, '2026-12-30 03:40:30.562+00', '{"type":"round.ended","round":1,"boundary":{"snapshot":"25d359731be5ce1fa6291ea87f9e64a8d3fc6039fc7d8d1be8e98832556a8e61","notes":"093d879c9fb5e21a3a189564acff36aeb13c758e629aaf7d00549c9fdbbf9c3c","home":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","timeSpentMs":161,"policyState":null,"agentState":null},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 11, 'round.started', 1, '2026-12-30 03:40:31.108+00', '{"type":"round.started","round":2,"disclosed":[]}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 18, 'checkpoint.graded', 1, '2026-12-30 03:40:31.291+00', '{"type":"checkpoint.graded","checkpoint":1,"round":1,"kind":"round","snapshot":"56914e0ee6c4dc59191821a5f9804a796000ca62dcacd452a7ddea5895fc4062","results":[{"unit":"one","test":"exit status","status":"passed"},{"unit":"two","test":"exit status","status":"passed"}],"unfinished":[],"log":null,"progress":{"released":["two"],"completed":["one","two"],"regressions":[],"obligations":0,"frontier":[],"unitsComplete":2,"units":2,"testsPassing":2,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 11, 'round.started', 1, '2026-12-30 03:40:31.635+00', '{"type":"round.started","round":2,"disclosed":[]}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 20, 'sealed.graded', 1, '2026-12-30 03:40:32.042+00', '{"type":"sealed.graded","results":[],"unfinished":[],"log":null}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 13, 'round.ended', 1, '2026-12-30 03:40:32.789+00', '{"type":"round.ended","round":2,"boundary":{"snapshot":"9f83eb3605222fadbcd04a2d05876c3cb502b58a4ed72d5fc8c3e1fa14479dd0","notes":"463ec479ef9b3e1acd32007afc55c62e99b9e4d522bdbf2f8cca055f5c1de6a8","home":"b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be","timeSpentMs":835,"policyState":null,"agentState":null},"claims":[],"outOfTime":false}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 24, 'trial.ended', 1, '2026-12-30 03:40:32.81+00', '{"type":"trial.ended","status":"scored","endReason":"resolved","fault":null}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 14, 'checkpoint.graded', 1, '2026-12-30 03:40:33.187+00', '{"type":"checkpoint.graded","checkpoint":2,"round":2,"kind":"round","snapshot":"9f83eb3605222fadbcd04a2d05876c3cb502b58a4ed72d5fc8c3e1fa14479dd0","results":[{"unit":"one","test":"exit status","status":"failed","message":"The command exited with status 1"}],"unfinished":[],"log":"93b26532f3756b8ebfe249f6da1a99cc2f85aab3fdc1805d642ca8a52ce1e254","progress":{"released":[],"completed":[],"regressions":[{"unit":"one","test":"exit status"}],"obligations":1,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 16, 'checkpoint.confirmed', 1, '2026-12-30 03:40:33.528+00', '{"type":"checkpoint.confirmed","checkpoint":3,"results":[],"unfinished":[],"log":"93b26532f3756b8ebfe249f6da1a99cc2f85aab3fdc1805d642ca8a52ce1e254","progress":{"released":[],"completed":[],"regressions":[{"unit":"one","test":"exit status"}],"obligations":1,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 19, 'patch.measured', 1, '2026-12-30 03:40:33.57+00', '{"type":"patch.measured","counts":null,"problem":"no unit is complete"}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 15, 'checkpoint.confirmed', 1, '2026-12-30 03:40:33.9+00', '{"type":"checkpoint.confirmed","checkpoint":2,"results":[],"unfinished":[],"log":"93b26532f3756b8ebfe249f6da1a99cc2f85aab3fdc1805d642ca8a52ce1e254","progress":{"released":[],"completed":[],"regressions":[{"unit":"one","test":"exit status"}],"obligations":1,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 19, 'authored.measured', 1, '2026-12-30 03:40:34.011+00', '{"type":"authored.measured","counts":{"files":0,"tests":0,"failToPass":0},"problem":null}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 10, 'checkpoint.graded', 1, '2026-12-30 03:40:31.625+00', '{"type":"checkpoint.graded","checkpoint":1,"round":1,"kind":"round","snapshot":"25d359731be5ce1fa6291ea87f9e64a8d3fc6039fc7d8d1be8e98832556a8e61","results":[{"unit":"one","test":"exit status","status":"passed"},{"unit":"two","test":"exit status","status":"failed","message":"The command exited with status 2"}],"unfinished":[],"log":"25bddd41085441951a1b3e692cfb8d8d354167dcc91e0f5a7f217b42a545745e","progress":{"released":["two"],"completed":["one"],"regressions":[],"obligations":0,"frontier":["two"],"unitsComplete":1,"units":2,"testsPassing":1,"testsReleased":2}}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 23, 'patch.measured', 1, '2026-12-30 03:40:31.663+00', '{"type":"patch.measured","counts":{"files":2,"filesLeftOut":0,"agentLines":2,"referenceLines":2,"sharedTokens":2,"allTokens":2},"problem":null}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 24, 'authored.measured', 1, '2026-12-30 03:40:31.708+00', '{"type":"authored.measured","counts":{"files":0,"tests":0,"failToPass":0},"problem":null}');
INSERT INTO public."Event" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 21, 'files.measured', 1, '2026-12-30 03:40:32.049+00', '{"type":"files.measured","counts":{"touched":0},"problem":null}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 12, 'agent.exited', 1, '2026-12-30 03:40:32.231+00', '{"type":"agent.exited","round":2,"outcome":"exited","exitCode":0,"durationMs":720,"prompt":"fd9fd05fd3a90661768c897a4342a58dbdd6a6a04938c81e7a177616df111c4d","log":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","outputBytes":0}');
INSERT INTO public."Event" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 25, 'trial.ended', 1, '2026-12-30 03:40:32.267+00', '{"type":"trial.ended","status":"scored","endReason":"resolved","fault":null}');
INSERT INTO public."Event" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 20, 'trial.ended', 1, '2026-12-30 03:40:34.157+00', '{"type":"trial.ended","status":"scored","endReason":"rounds","fault":null}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 14, 'checkpoint.graded', 1, '2026-12-30 03:40:32.823+00', '{"type":"checkpoint.graded","checkpoint":2,"round":2,"kind":"change","snapshot":"9f83eb3605222fadbcd04a2d05876c3cb502b58a4ed72d5fc8c3e1fa14479dd0","results":[{"unit":"one","test":"exit status","status":"failed","message":"The command exited with status 1"}],"unfinished":[],"log":"93b26532f3756b8ebfe249f6da1a99cc2f85aab3fdc1805d642ca8a52ce1e254","progress":{"released":[],"completed":[],"regressions":[{"unit":"one","test":"exit status"}],"obligations":1,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":2},"takenAt":"2026-12-30T03:40:32.323Z","afterSeq":12}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 15, 'checkpoint.graded', 1, '2026-12-30 03:40:32.837+00', '{"type":"checkpoint.graded","checkpoint":3,"round":2,"kind":"round","snapshot":"9f83eb3605222fadbcd04a2d05876c3cb502b58a4ed72d5fc8c3e1fa14479dd0","results":[],"unfinished":[],"log":"93b26532f3756b8ebfe249f6da1a99cc2f85aab3fdc1805d642ca8a52ce1e254","progress":{"released":[],"completed":[],"regressions":[{"unit":"one","test":"exit status"}],"obligations":1,"frontier":["one"],"unitsComplete":0,"units":2,"testsPassing":0,"testsReleased":2},"reused":["one","two"]}');
INSERT INTO public."Event" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 21, 'trial.ended', 1, '2026-12-30 03:40:33.915+00', '{"type":"trial.ended","status":"scored","endReason":"rounds","fault":null}');
INSERT INTO public."Installation" VALUES (1, '0344e997c9c38dd7');
INSERT INTO public."Run" VALUES ('80e14214-33ea-477a-9e0f-ccb3066fe8cf', 1, NULL, 'finished', '{"tasks":["words@8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"],"loop":{"rounds":2},"checkpoint":"change","attempts":1,"limits":{},"priority":0,"agents":[{"kind":"oracle","name":"oracle feedback=none","loop":{"feedback":"none"},"levels":{"agent":"oracle","feedback":"none"}},{"kind":"oracle","name":"oracle feedback=names","loop":{"feedback":"names"},"levels":{"agent":"oracle","feedback":"names"}},{"kind":"command","name":"breaker feedback=none","loop":{"feedback":"none"},"levels":{"agent":"breaker","feedback":"none"},"command":"sh $LOOPYARD_AGENT_DIR/run.sh","upload":"228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187"},{"kind":"command","name":"breaker feedback=names","loop":{"feedback":"names"},"levels":{"agent":"breaker","feedback":"names"},"command":"sh $LOOPYARD_AGENT_DIR/run.sh","upload":"228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187"}]}', 'shared', NULL, NULL, 0, NULL, 'first', '2026-12-30 03:40:25.564+00', NULL, '2026-12-30 03:40:34.165+00', 'e49135d73a012cd60012921541311e962a4db286767146fc675f63400e979a7b', NULL, '23f3f422f130c41a5a2e62e65c74b1cc2237678c49ac27464604c7f9c65393ec', NULL, '2026-12-30 03:40:25.74114+00', NULL);
INSERT INTO public."RunAgent" VALUES ('80e14214-33ea-477a-9e0f-ccb3066fe8cf', 0, 'oracle feedback=none', '66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9', false, '{"agent":{"kind":"oracle","name":"oracle feedback=none","loop":{"feedback":"none"},"levels":{"agent":"oracle","feedback":"none"}},"loop":{"rounds":2},"checkpoint":"change","limits":{}}');
INSERT INTO public."RunAgent" VALUES ('80e14214-33ea-477a-9e0f-ccb3066fe8cf', 1, 'oracle feedback=names', '66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9', false, '{"agent":{"kind":"oracle","name":"oracle feedback=names","loop":{"feedback":"names"},"levels":{"agent":"oracle","feedback":"names"}},"loop":{"rounds":2},"checkpoint":"change","limits":{}}');
INSERT INTO public."RunAgent" VALUES ('80e14214-33ea-477a-9e0f-ccb3066fe8cf', 2, 'breaker feedback=none', 'c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d', false, '{"agent":{"kind":"command","name":"breaker feedback=none","loop":{"feedback":"none"},"levels":{"agent":"breaker","feedback":"none"},"command":"sh $LOOPYARD_AGENT_DIR/run.sh","upload":"228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187"},"loop":{"rounds":2},"checkpoint":"change","limits":{}}');
INSERT INTO public."RunAgent" VALUES ('80e14214-33ea-477a-9e0f-ccb3066fe8cf', 3, 'breaker feedback=names', 'c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d', false, '{"agent":{"kind":"command","name":"breaker feedback=names","loop":{"feedback":"names"},"levels":{"agent":"breaker","feedback":"names"},"command":"sh $LOOPYARD_AGENT_DIR/run.sh","upload":"228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187"},"loop":{"rounds":2},"checkpoint":"change","limits":{}}');
INSERT INTO public."Setup" VALUES ('4194485d7f6a760e5f89ba8785e497d4', '{"agent":"oracle feedback=none","kind":"oracle","version":"66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9","model":null,"loop":{"policy":"continuation","rounds":2,"stop":"resolved"},"protocol":{"feedback":"none","disclosure":null,"limits":{"timeMs":null,"tokens":null,"costUsd":null}},"reach":{"otherModels":[],"hosts":[],"webTools":false},"policyVersion":null,"apart":[],"options":{},"circumstances":{"loopyard":"0.1.0","sandbox":"docker","checkpoint":"change","testEnvironment":"LC_ALL, PYTHONHASHSEED, TZ"}}');
INSERT INTO public."Setup" VALUES ('70d852eef0990dc9d7f9eee52ce6e095', '{"agent":"oracle feedback=names","kind":"oracle","version":"66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9","model":null,"loop":{"policy":"continuation","rounds":2,"stop":"resolved"},"protocol":{"feedback":"names","disclosure":null,"limits":{"timeMs":null,"tokens":null,"costUsd":null}},"reach":{"otherModels":[],"hosts":[],"webTools":false},"policyVersion":null,"apart":[],"options":{},"circumstances":{"loopyard":"0.1.0","sandbox":"docker","checkpoint":"change","testEnvironment":"LC_ALL, PYTHONHASHSEED, TZ"}}');
INSERT INTO public."Setup" VALUES ('bc689cc534c0fc0c70007198024cfb2d', '{"agent":"breaker feedback=names","kind":"command","version":"c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d","model":null,"loop":{"policy":"continuation","rounds":2,"stop":"resolved"},"protocol":{"feedback":"names","disclosure":null,"limits":{"timeMs":null,"tokens":null,"costUsd":null}},"reach":{"otherModels":[],"hosts":[],"webTools":false},"policyVersion":null,"apart":[],"options":{"command":"sh $LOOPYARD_AGENT_DIR/run.sh","upload":"228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187"},"circumstances":{"loopyard":"0.1.0","sandbox":"docker","checkpoint":"change","testEnvironment":"LC_ALL, PYTHONHASHSEED, TZ"}}');
INSERT INTO public."Setup" VALUES ('e136862f982a502b95ee7d9609863851', '{"agent":"breaker feedback=none","kind":"command","version":"c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d","model":null,"loop":{"policy":"continuation","rounds":2,"stop":"resolved"},"protocol":{"feedback":"none","disclosure":null,"limits":{"timeMs":null,"tokens":null,"costUsd":null}},"reach":{"otherModels":[],"hosts":[],"webTools":false},"policyVersion":null,"apart":[],"options":{"command":"sh $LOOPYARD_AGENT_DIR/run.sh","upload":"228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187"},"circumstances":{"loopyard":"0.1.0","sandbox":"docker","checkpoint":"change","testEnvironment":"LC_ALL, PYTHONHASHSEED, TZ"}}');
INSERT INTO public."Tally" VALUES ('all', '4194485d7f6a760e5f89ba8785e497d4', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[1,1],"testPassRate":[1,1],"testPassRateAll":[1,1],"depth":[1,1],"checkpoints":[2,1],"regressionEvents":[0,1],"regressedCheckpoints":[0,1],"firstRound.resolved":[1,1],"firstRound.testPassRate":[1,1],"plan.edgeF1":[1,1],"plan.closureF1":[1,1],"plan.layerRho":[1,1],"plan.criticalPathRatio":[1,1],"plan.widthRatio":[1,1],"branchSwitchRate":[0,1],"patchLengthRatio":[1,1],"patchJaccard":[0,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[1,1],"stages.wrote":[1,1],"stages.verified":[0,1],"stages.kept":[1,1],"rounds":[1,1],"contextRounds":[1,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[2,1],"allCheckpoints.regressionEvents":[0,1],"allCheckpoints.regressedCheckpoints":[0,1],"allCheckpoints.branchSwitchRate":[0,1]},"images":["sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f"],"latest":{"id":"c881b421-2f39-4086-b5f0-482822686247","at":"2026-12-30T03:40:25.608Z"},"firstAt":"2026-12-30T03:40:25.608Z","lastAt":"2026-12-30T03:40:25.608Z","earliest":{"at":"2026-12-30T03:40:25.608Z","resolved":true}}');
INSERT INTO public."Tally" VALUES ('80e14214-33ea-477a-9e0f-ccb3066fe8cf', '4194485d7f6a760e5f89ba8785e497d4', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[1,1],"testPassRate":[1,1],"testPassRateAll":[1,1],"depth":[1,1],"checkpoints":[2,1],"regressionEvents":[0,1],"regressedCheckpoints":[0,1],"firstRound.resolved":[1,1],"firstRound.testPassRate":[1,1],"plan.edgeF1":[1,1],"plan.closureF1":[1,1],"plan.layerRho":[1,1],"plan.criticalPathRatio":[1,1],"plan.widthRatio":[1,1],"branchSwitchRate":[0,1],"patchLengthRatio":[1,1],"patchJaccard":[0,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[1,1],"stages.wrote":[1,1],"stages.verified":[0,1],"stages.kept":[1,1],"rounds":[1,1],"contextRounds":[1,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[2,1],"allCheckpoints.regressionEvents":[0,1],"allCheckpoints.regressedCheckpoints":[0,1],"allCheckpoints.branchSwitchRate":[0,1]},"images":["sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f"],"latest":{"id":"c881b421-2f39-4086-b5f0-482822686247","at":"2026-12-30T03:40:25.608Z"},"firstAt":"2026-12-30T03:40:25.608Z","lastAt":"2026-12-30T03:40:25.608Z","earliest":{"at":"2026-12-30T03:40:25.608Z","resolved":true}}');
INSERT INTO public."Tally" VALUES ('all', '70d852eef0990dc9d7f9eee52ce6e095', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[1,1],"testPassRate":[1,1],"testPassRateAll":[1,1],"depth":[1,1],"checkpoints":[2,1],"regressionEvents":[0,1],"regressedCheckpoints":[0,1],"firstRound.resolved":[1,1],"firstRound.testPassRate":[1,1],"plan.edgeF1":[1,1],"plan.closureF1":[1,1],"plan.layerRho":[1,1],"plan.criticalPathRatio":[1,1],"plan.widthRatio":[1,1],"branchSwitchRate":[0,1],"patchLengthRatio":[1,1],"patchJaccard":[0,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[1,1],"stages.wrote":[1,1],"stages.verified":[0,1],"stages.kept":[1,1],"rounds":[1,1],"contextRounds":[1,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[2,1],"allCheckpoints.regressionEvents":[0,1],"allCheckpoints.regressedCheckpoints":[0,1],"allCheckpoints.branchSwitchRate":[0,1]},"images":["sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f"],"latest":{"id":"f21c0444-ec8e-44c7-b5eb-f7498aaf36ab","at":"2026-12-30T03:40:25.654Z"},"firstAt":"2026-12-30T03:40:25.654Z","lastAt":"2026-12-30T03:40:25.654Z","earliest":{"at":"2026-12-30T03:40:25.654Z","resolved":true}}');
INSERT INTO public."Tally" VALUES ('80e14214-33ea-477a-9e0f-ccb3066fe8cf', '70d852eef0990dc9d7f9eee52ce6e095', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[1,1],"testPassRate":[1,1],"testPassRateAll":[1,1],"depth":[1,1],"checkpoints":[2,1],"regressionEvents":[0,1],"regressedCheckpoints":[0,1],"firstRound.resolved":[1,1],"firstRound.testPassRate":[1,1],"plan.edgeF1":[1,1],"plan.closureF1":[1,1],"plan.layerRho":[1,1],"plan.criticalPathRatio":[1,1],"plan.widthRatio":[1,1],"branchSwitchRate":[0,1],"patchLengthRatio":[1,1],"patchJaccard":[0,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[1,1],"stages.wrote":[1,1],"stages.verified":[0,1],"stages.kept":[1,1],"rounds":[1,1],"contextRounds":[1,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[2,1],"allCheckpoints.regressionEvents":[0,1],"allCheckpoints.regressedCheckpoints":[0,1],"allCheckpoints.branchSwitchRate":[0,1]},"images":["sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f"],"latest":{"id":"f21c0444-ec8e-44c7-b5eb-f7498aaf36ab","at":"2026-12-30T03:40:25.654Z"},"firstAt":"2026-12-30T03:40:25.654Z","lastAt":"2026-12-30T03:40:25.654Z","earliest":{"at":"2026-12-30T03:40:25.654Z","resolved":true}}');
INSERT INTO public."Tally" VALUES ('all', 'bc689cc534c0fc0c70007198024cfb2d', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[0,1],"testPassRate":[0,1],"testPassRateAll":[0,1],"depth":[0,1],"checkpoints":[3,1],"regressionEvents":[1,1],"regressionRate":[1,1],"regressedCheckpoints":[1,1],"firstRound.resolved":[0,1],"firstRound.testPassRate":[0.5,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[0.5,1],"stages.wrote":[0.5,1],"stages.kept":[0,1],"rounds":[2,1],"contextRounds":[2,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[3,1],"allCheckpoints.regressionEvents":[1,1],"allCheckpoints.regressionRate":[1,1],"allCheckpoints.regressedCheckpoints":[1,1]},"images":["sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f"],"latest":{"id":"6473f027-8f0c-47f7-a298-255e7e5bcd50","at":"2026-12-30T03:40:25.725Z"},"firstAt":"2026-12-30T03:40:25.725Z","lastAt":"2026-12-30T03:40:25.725Z","earliest":{"at":"2026-12-30T03:40:25.725Z","resolved":false}}');
INSERT INTO public."Tally" VALUES ('80e14214-33ea-477a-9e0f-ccb3066fe8cf', 'bc689cc534c0fc0c70007198024cfb2d', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[0,1],"testPassRate":[0,1],"testPassRateAll":[0,1],"depth":[0,1],"checkpoints":[3,1],"regressionEvents":[1,1],"regressionRate":[1,1],"regressedCheckpoints":[1,1],"firstRound.resolved":[0,1],"firstRound.testPassRate":[0.5,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[0.5,1],"stages.wrote":[0.5,1],"stages.kept":[0,1],"rounds":[2,1],"contextRounds":[2,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[3,1],"allCheckpoints.regressionEvents":[1,1],"allCheckpoints.regressionRate":[1,1],"allCheckpoints.regressedCheckpoints":[1,1]},"images":["sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f"],"latest":{"id":"6473f027-8f0c-47f7-a298-255e7e5bcd50","at":"2026-12-30T03:40:25.725Z"},"firstAt":"2026-12-30T03:40:25.725Z","lastAt":"2026-12-30T03:40:25.725Z","earliest":{"at":"2026-12-30T03:40:25.725Z","resolved":false}}');
INSERT INTO public."Tally" VALUES ('all', 'e136862f982a502b95ee7d9609863851', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[0,1],"testPassRate":[0,1],"testPassRateAll":[0,1],"depth":[0,1],"checkpoints":[3,1],"regressionEvents":[1,1],"regressionRate":[1,1],"regressedCheckpoints":[1,1],"firstRound.resolved":[0,1],"firstRound.testPassRate":[0.5,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[0.5,1],"stages.wrote":[0.5,1],"stages.kept":[0,1],"rounds":[2,1],"contextRounds":[2,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[3,1],"allCheckpoints.regressionEvents":[1,1],"allCheckpoints.regressionRate":[1,1],"allCheckpoints.regressedCheckpoints":[1,1]},"images":["sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f"],"latest":{"id":"c0c8898c-747e-42f6-968f-d19e0170dba5","at":"2026-12-30T03:40:25.690Z"},"firstAt":"2026-12-30T03:40:25.690Z","lastAt":"2026-12-30T03:40:25.690Z","earliest":{"at":"2026-12-30T03:40:25.690Z","resolved":false}}');
INSERT INTO public."Tally" VALUES ('80e14214-33ea-477a-9e0f-ccb3066fe8cf', 'e136862f982a502b95ee7d9609863851', 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', '{"counts":{"scored":1,"errored":0,"cancelled":0,"voided":0,"unfinished":0,"cutShort":0,"regraded":0,"uncalibrated":0},"sums":{"resolved":[0,1],"testPassRate":[0,1],"testPassRateAll":[0,1],"depth":[0,1],"checkpoints":[3,1],"regressionEvents":[1,1],"regressionRate":[1,1],"regressedCheckpoints":[1,1],"firstRound.resolved":[0,1],"firstRound.testPassRate":[0.5,1],"testsAuthored":[0,1],"stages.units":[2,1],"stages.found":[0.5,1],"stages.wrote":[0.5,1],"stages.kept":[0,1],"rounds":[2,1],"contextRounds":[2,1],"falseClaims":[0,1],"flakyTests":[0,1],"estimatedCalls":[0,1],"cutByBudget":[0,1],"allCheckpoints.checkpoints":[3,1],"allCheckpoints.regressionEvents":[1,1],"allCheckpoints.regressionRate":[1,1],"allCheckpoints.regressedCheckpoints":[1,1]},"images":["sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f"],"latest":{"id":"c0c8898c-747e-42f6-968f-d19e0170dba5","at":"2026-12-30T03:40:25.690Z"},"firstAt":"2026-12-30T03:40:25.690Z","lastAt":"2026-12-30T03:40:25.690Z","earliest":{"at":"2026-12-30T03:40:25.690Z","resolved":false}}');
INSERT INTO public."Task" VALUES ('words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f');
INSERT INTO public."TaskDuration" VALUES ('words', 'oracle feedback=none', 6.668);
INSERT INTO public."TaskDuration" VALUES ('words', 'oracle feedback=names', 7.173);
INSERT INTO public."TaskDuration" VALUES ('words', 'breaker feedback=names', 8.208);
INSERT INTO public."TaskDuration" VALUES ('words', 'breaker feedback=none', 8.472);
INSERT INTO public."TaskVersion" VALUES ('words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', 'f22881fe4d7ccbadc9112ec9c61e4520587a46f2f9a70fa7872bb58bea54d2d9', '{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f","title":"Two words","language":null,"domain":null,"tags":[],"unitCount":2,"layerCount":2}', '{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f","title":"Two words","language":null,"domain":null,"tags":[],"unitCount":2,"layerCount":2,"instruction":"Write the words.","hasSolution":true,"hasBaseline":false,"startingWorkspace":"f873bba466e992245806be2c54878302ee2b853dda439c958382c362dab66edc","cpus":null,"memoryBytes":null,"defaults":{"disclosure":"all","timeMs":7200000},"units":[{"id":"one","needs":[],"layer":0,"tested":true},{"id":"two","needs":["one"],"layer":1,"tested":true}]}', 'first', '2026-12-30 03:40:25.471+00');
INSERT INTO public."Token" VALUES ('first', 'admin', 'b6733f7e713e40d2935591ae9e0fb7946a976b6c2f3962c2b60c5d89166e4355', 'admin', '2026-12-30 03:40:24.688+00', NULL, NULL, '2026-12-30 03:40:25.301+00', 1);
INSERT INTO public."TraceBlob" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', 'b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be');
INSERT INTO public."TraceBlob" VALUES ('c881b421-2f39-4086-b5f0-482822686247', 'b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be');
INSERT INTO public."TraceBlob" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 'b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be');
INSERT INTO public."TraceBlob" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 'b846bb61fb6963a768b4a393a481a66005e6b182d8b4c3aacfb5af36946ee7be');
INSERT INTO public."TraceBlob" VALUES ('c881b421-2f39-4086-b5f0-482822686247', '250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc');
INSERT INTO public."TraceBlob" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', '250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc');
INSERT INTO public."TraceBlob" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', '250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc');
INSERT INTO public."TraceBlob" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', '250606d355b47d62d037537b1e6487b054cb2bd40f6961d5f618a263e49b93bc');
INSERT INTO public."TraceBlob" VALUES ('c881b421-2f39-4086-b5f0-482822686247', '85ae636b2c069a8fbacdc95c4ddf80d8e12260ee32152d8d7b2ea8e0bfe44a68');
INSERT INTO public."TraceBlob" VALUES ('c881b421-2f39-4086-b5f0-482822686247', '2c85d972202d0bc0ea8c727b2b00709a5f71ce58d920b9c4f48dae0ddab72262');
INSERT INTO public."TraceBlob" VALUES ('c881b421-2f39-4086-b5f0-482822686247', '56914e0ee6c4dc59191821a5f9804a796000ca62dcacd452a7ddea5895fc4062');
INSERT INTO public."TraceBlob" VALUES ('c881b421-2f39-4086-b5f0-482822686247', '20acb3d008669fe8f4d8a43c96007c3aa3c6aa57f29c551556689b683b7e9721');
INSERT INTO public."TraceBlob" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', '32ecdf01a5f5133678d80275c883fd78140213e38f23701958ca6ebe0e4a0192');
INSERT INTO public."TraceBlob" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855');
INSERT INTO public."TraceBlob" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', '97ed31a8aa4f74c85c432fc9d7ed2831f2fbe89615f6a1d9537e4e7dacc2e00c');
INSERT INTO public."TraceBlob" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', '2c85d972202d0bc0ea8c727b2b00709a5f71ce58d920b9c4f48dae0ddab72262');
INSERT INTO public."TraceBlob" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', '25d359731be5ce1fa6291ea87f9e64a8d3fc6039fc7d8d1be8e98832556a8e61');
INSERT INTO public."TraceBlob" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', '093d879c9fb5e21a3a189564acff36aeb13c758e629aaf7d00549c9fdbbf9c3c');
INSERT INTO public."TraceBlob" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', '56914e0ee6c4dc59191821a5f9804a796000ca62dcacd452a7ddea5895fc4062');
INSERT INTO public."TraceBlob" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', '63a2c5eabe17330157b8b129a6aac3f7222145a37e34ac78a241f843e88d7a61');
INSERT INTO public."TraceBlob" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', '07b641f0f240528aa686e5c588a76e3d21b40a8442293cd4957968e35a6c4846');
INSERT INTO public."TraceBlob" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855');
INSERT INTO public."TraceBlob" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', '25d359731be5ce1fa6291ea87f9e64a8d3fc6039fc7d8d1be8e98832556a8e61');
INSERT INTO public."TraceBlob" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', '0594c43a67e737254b048d46606e6dc98b48e1b8b48bbc6e75610a7509c71374');
INSERT INTO public."TraceBlob" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', '25bddd41085441951a1b3e692cfb8d8d354167dcc91e0f5a7f217b42a545745e');
INSERT INTO public."TraceBlob" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', '25bddd41085441951a1b3e692cfb8d8d354167dcc91e0f5a7f217b42a545745e');
INSERT INTO public."TraceBlob" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 'fd9fd05fd3a90661768c897a4342a58dbdd6a6a04938c81e7a177616df111c4d');
INSERT INTO public."TraceBlob" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', '9f83eb3605222fadbcd04a2d05876c3cb502b58a4ed72d5fc8c3e1fa14479dd0');
INSERT INTO public."TraceBlob" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', 'f1a23274bdd7287eb283d6301cdc51c83182e79f84d5bca3e6cc5131ac092081');
INSERT INTO public."TraceBlob" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', '164004befd4304e5896cdad478ca8e6a03ca551e1d7843e9505784de6af9039e');
INSERT INTO public."TraceBlob" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', '9f83eb3605222fadbcd04a2d05876c3cb502b58a4ed72d5fc8c3e1fa14479dd0');
INSERT INTO public."TraceBlob" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', '463ec479ef9b3e1acd32007afc55c62e99b9e4d522bdbf2f8cca055f5c1de6a8');
INSERT INTO public."TraceBlob" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', '93b26532f3756b8ebfe249f6da1a99cc2f85aab3fdc1805d642ca8a52ce1e254');
INSERT INTO public."TraceBlob" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', '93b26532f3756b8ebfe249f6da1a99cc2f85aab3fdc1805d642ca8a52ce1e254');
INSERT INTO public."Trial" VALUES ('c0c8898c-747e-42f6-968f-d19e0170dba5', '80e14214-33ea-477a-9e0f-ccb3066fe8cf', 3, 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', 2, 1, 'scored', 120, NULL, NULL, 1, NULL, NULL, 0, 0, 20, '{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"command","name":"breaker feedback=none","version":"c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"none","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}}', '{"status":"scored","endReason":"rounds","fault":null,"resolved":false,"units":{"one":"regressed","two":"open"},"metrics":{"resolved":false,"testPassRate":0,"testPassRateAll":0,"depth":0,"checkpoints":3,"regressionEvents":1,"regressionRate":1,"regressedCheckpoints":1,"firstRound":{"resolved":false,"testPassRate":0.5},"plan":null,"branchSwitchRate":null,"patchLengthRatio":null,"patchJaccard":null,"testsAuthored":0,"authoredFailToPass":null,"stages":{"units":2,"found":0.5,"wrote":0.5,"verified":null,"kept":0},"turnsSurvived":null,"meanPassFraction":null,"linesOfCode":null,"scenario":null,"guard":null,"rounds":2,"contextRounds":2,"falseClaims":0,"flakyTests":0,"tokens":null,"costUsd":null,"estimatedCalls":0,"cutByBudget":false,"allCheckpoints":{"checkpoints":3,"regressionEvents":1,"regressionRate":1,"regressedCheckpoints":1,"branchSwitchRate":null}}}', '2026-12-30 03:40:25.69+00', '2026-12-30 03:40:34.162+00', NULL, NULL, 0, 0, NULL, NULL);
INSERT INTO public."Trial" VALUES ('f21c0444-ec8e-44c7-b5eb-f7498aaf36ab', '80e14214-33ea-477a-9e0f-ccb3066fe8cf', 2, 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', 1, 1, 'scored', 120, NULL, NULL, 1, NULL, NULL, 0, 0, 24, '{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"oracle","name":"oracle feedback=names","version":"66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"names","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}}', '{"status":"scored","endReason":"resolved","fault":null,"resolved":true,"units":{"one":"complete","two":"complete"},"metrics":{"resolved":true,"testPassRate":1,"testPassRateAll":1,"depth":1,"checkpoints":2,"regressionEvents":0,"regressionRate":null,"regressedCheckpoints":0,"firstRound":{"resolved":true,"testPassRate":1},"plan":{"edgeF1":1,"closureF1":1,"layerRho":1,"criticalPathRatio":1,"widthRatio":1},"branchSwitchRate":0,"patchLengthRatio":1,"patchJaccard":0,"testsAuthored":0,"authoredFailToPass":null,"stages":{"units":2,"found":1,"wrote":1,"verified":0,"kept":1},"turnsSurvived":null,"meanPassFraction":null,"linesOfCode":null,"scenario":null,"guard":null,"rounds":1,"contextRounds":1,"falseClaims":0,"flakyTests":0,"tokens":null,"costUsd":null,"estimatedCalls":0,"cutByBudget":false,"allCheckpoints":{"checkpoints":2,"regressionEvents":0,"regressionRate":null,"regressedCheckpoints":0,"branchSwitchRate":0}}}', '2026-12-30 03:40:25.654+00', '2026-12-30 03:40:32.827+00', NULL, NULL, 0, 0, NULL, NULL);
INSERT INTO public."Trial" VALUES ('c881b421-2f39-4086-b5f0-482822686247', '80e14214-33ea-477a-9e0f-ccb3066fe8cf', 1, 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', 0, 1, 'scored', 120, NULL, NULL, 1, NULL, NULL, 0, 0, 25, '{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"oracle","name":"oracle feedback=none","version":"66eeae953492a5c56c65ca428705ef6296e994b63df35181d319dc6e93a4b1c9","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"none","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}}', '{"status":"scored","endReason":"resolved","fault":null,"resolved":true,"units":{"one":"complete","two":"complete"},"metrics":{"resolved":true,"testPassRate":1,"testPassRateAll":1,"depth":1,"checkpoints":2,"regressionEvents":0,"regressionRate":null,"regressedCheckpoints":0,"firstRound":{"resolved":true,"testPassRate":1},"plan":{"edgeF1":1,"closureF1":1,"layerRho":1,"criticalPathRatio":1,"widthRatio":1},"branchSwitchRate":0,"patchLengthRatio":1,"patchJaccard":0,"testsAuthored":0,"authoredFailToPass":null,"stages":{"units":2,"found":1,"wrote":1,"verified":0,"kept":1},"turnsSurvived":null,"meanPassFraction":null,"linesOfCode":null,"scenario":null,"guard":null,"rounds":1,"contextRounds":1,"falseClaims":0,"flakyTests":0,"tokens":null,"costUsd":null,"estimatedCalls":0,"cutByBudget":false,"allCheckpoints":{"checkpoints":2,"regressionEvents":0,"regressionRate":null,"regressedCheckpoints":0,"branchSwitchRate":0}}}', '2026-12-30 03:40:25.608+00', '2026-12-30 03:40:32.276+00', NULL, NULL, 0, 0, NULL, NULL);
INSERT INTO public."Trial" VALUES ('6473f027-8f0c-47f7-a298-255e7e5bcd50', '80e14214-33ea-477a-9e0f-ccb3066fe8cf', 4, 'words', '8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f', 3, 1, 'scored', 120, NULL, NULL, 1, NULL, NULL, 0, 0, 21, '{"loopyard":"0.1.0","task":{"id":"words","version":"8cb5a988aeb3c0ad364ccfab2849eca3a54e70d86d80d4246d5cfae8de33a94f"},"image":"sha256:8b0af9533c2ff60e4fd28c78f96fc4553c11f38ac225c9e2c5f6ff43d488374f","sandbox":"docker","isolated":true,"calibrated":true,"testEnvironment":{"TZ":"UTC","PYTHONHASHSEED":"0","LC_ALL":"C.UTF-8"},"agent":{"kind":"command","name":"breaker feedback=names","version":"c1fc6e402287f66930dab31a9941d90ac6f6a9f271551b1205a473d2fd24296d","model":null,"simulated":false},"loop":{"policy":"continuation","rounds":2,"stop":"resolved","feedback":"names","disclosure":"all"},"checkpoint":"change","reach":{"models":[],"webTools":false,"hosts":[]},"limits":{"timeMs":7200000,"tokens":null,"costUsd":null}}', '{"status":"scored","endReason":"rounds","fault":null,"resolved":false,"units":{"one":"regressed","two":"open"},"metrics":{"resolved":false,"testPassRate":0,"testPassRateAll":0,"depth":0,"checkpoints":3,"regressionEvents":1,"regressionRate":1,"regressedCheckpoints":1,"firstRound":{"resolved":false,"testPassRate":0.5},"plan":null,"branchSwitchRate":null,"patchLengthRatio":null,"patchJaccard":null,"testsAuthored":0,"authoredFailToPass":null,"stages":{"units":2,"found":0.5,"wrote":0.5,"verified":null,"kept":0},"turnsSurvived":null,"meanPassFraction":null,"linesOfCode":null,"scenario":null,"guard":null,"rounds":2,"contextRounds":2,"falseClaims":0,"flakyTests":0,"tokens":null,"costUsd":null,"estimatedCalls":0,"cutByBudget":false,"allCheckpoints":{"checkpoints":3,"regressionEvents":1,"regressionRate":1,"regressedCheckpoints":1,"branchSwitchRate":null}}}', '2026-12-30 03:40:25.725+00', '2026-12-30 03:40:33.933+00', NULL, NULL, 0, 0, NULL, NULL);
INSERT INTO public."Upload" VALUES ('228a47f17a66f2d15bc6aedc189464bca8da380c8ec7f57737ae19eba3685187', 'e322beaeb01d95e2e57a57b8ef2bd70aed7740cd5f9b9e6d83742045df362820', '2026-12-30 03:40:25.503+00');
INSERT INTO public._prisma_migrations VALUES ('47bea0dc-dadb-4bcd-a7e7-f006b66c7c43', '6dcf98283903b2049aa79088721c29012147566a14a064dc68f7e57fdc3c2317', '2026-12-30 03:40:24.384062+00', '20261225000000_init', NULL, NULL, '2026-12-30 03:40:24.347809+00', 1);
INSERT INTO public._prisma_migrations VALUES ('d64fecd4-d103-4c4f-b119-8da324795877', '018f351fe774c9169ebbe25ec364180950bc145b57d257e806bb6c46b126fb9b', '2026-12-30 03:40:24.390154+00', '20261225000001_batches', NULL, NULL, '2026-12-30 03:40:24.347809+00', 1);
INSERT INTO public._prisma_migrations VALUES ('c8ff637d-0cbc-4a8e-936e-4eaa9f8b02a0', 'e68dea13b38163572d02906894e7c1db8e474e9c3b625b78c324eea83a1b83bb', '2026-12-30 03:40:24.397688+00', '20261225000002_suites', NULL, NULL, '2026-12-30 03:40:24.347809+00', 1);
INSERT INTO public._prisma_migrations VALUES ('1aa40843-9448-42c5-adef-b8ad0ac621a2', 'cddf43b510a6fdd9a7d9dc26ab6ab86c869f02c3aa44b77c4411c765b96b6d51', '2026-12-30 03:40:24.405432+00', '20261225000003_workers', NULL, NULL, '2026-12-30 03:40:24.347809+00', 1);
INSERT INTO public._prisma_migrations VALUES ('31baa046-f584-4fc3-8c49-192fbd5d022c', 'd3bc6d7ed1b0790da9c012516decc8e982cd9464c805d7b87e419fde5e3b4235', '2026-12-30 03:40:24.411932+00', '20261225000004_access', NULL, NULL, '2026-12-30 03:40:24.347809+00', 1);
INSERT INTO public._prisma_migrations VALUES ('65e81c03-d572-4b7c-bded-63bc752b316d', '3e62fd9ac5d3cb451272352c12eb0ee3fca772f24b66afa2170e2eeb336e152f', '2026-12-30 03:40:24.414583+00', '20261225000005_storage', NULL, NULL, '2026-12-30 03:40:24.347809+00', 1);
INSERT INTO public._prisma_migrations VALUES ('7e96fe58-f9c6-4e96-8175-5bf4d89e06be', 'dcf4826e879d6906175562824b5990945549495208b22f21131deaef4dee89c6', '2026-12-30 03:40:24.420864+00', '20261225000006_spending', NULL, NULL, '2026-12-30 03:40:24.347809+00', 1);
INSERT INTO public._prisma_migrations VALUES ('66065a0b-8014-4d6d-87fe-a564349dc556', '89d2a6d602ffffb419340adfac9c19b992d47e28c09e69d4671fede6f24a5595', '2026-12-30 03:40:24.423964+00', '20261225000007_append_only', NULL, NULL, '2026-12-30 03:40:24.347809+00', 1);
INSERT INTO public._prisma_migrations VALUES ('d22f1720-8f45-4bd5-9f76-aa8d741c41ef', 'd059848f2bb427a3c131d18a1d4a458e6a04aa1520b3064a33d3bb8a9987e35d', '2026-12-30 03:40:24.427517+00', '20261225000009_sessions', NULL, NULL, '2026-12-30 03:40:24.347809+00', 1);
INSERT INTO public._prisma_migrations VALUES ('c69ac0c8-8e2d-402c-b43a-52c4d559e7f5', '846eba23a677b5617fdd05b8d2c2afbe949a42788ce23244e5f9f36b2749f28a', '2026-12-30 03:40:24.441715+00', '20261225000010_board', NULL, NULL, '2026-12-30 03:40:24.347809+00', 1);
INSERT INTO public._prisma_migrations VALUES ('ab66d408-39aa-4fe4-83e0-44c8f223e88f', '18c5ec312c5fe0f006bc62439c9ebc96e2bc56b6884016148eec32a6aeb1421a', '2026-12-30 03:40:24.445146+00', '20261225000020_grants', NULL, NULL, '2026-12-30 03:40:24.347809+00', 1);
INSERT INTO public._prisma_migrations VALUES ('8938449b-fc67-4506-81dc-81a6fddd65f7', 'e921fc8cd46334f7d58b446df580b4a45dd50c2603bc3493f17eba50bfe89165', '2026-12-30 03:40:24.447804+00', '20261230023500_votes', NULL, NULL, '2026-12-30 03:40:24.347809+00', 1);
SELECT pg_catalog.setval('public."AuditEntry_id_seq"', 6, true);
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
