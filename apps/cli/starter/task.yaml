# yaml-language-server: $schema=./task.schema.json
# That line gives editors completion. `loopyard tasks schema` prints the newest schema.
#
# The task's id is the name of this folder, which also holds:
#   base/                       the workspace that the agent starts with
#   units/<id>/requirement.md   what the agent is told: all that the tests check, and no more
#   units/<id>/tests/           hidden from the agent, and laid over its work for grading
#   units/<id>/solution/        the reference, laid over the workspace (or solution.patch)
format: 1
title: Text statistics
# What the agent is told about the task as a whole.
instruction: |
  Build the library that the requirements describe, in plain JavaScript: ES modules and no
  dependencies. Module paths and exported names must be as the requirements give them.
language: javascript

# The agent and the tests run here, with no network.
environment:
  image: node:22-slim # or `dockerfile: Dockerfile`
  # install: npm ci   # runs once, with network, when the image is prepared
# How a unit's tests are run. A unit can override each key.
test:
  # setup: npm run build
  command: node --test --test-reporter=tap {files} # {files} is the unit's test files
  # What the command prints, or writes to the file $LOOPYARD_REPORT.
  report: tap # or junit, ctrf, go-json, pytest, exit-code
  timeout: 60s

# The grader puts these back as base/ has them, whatever the agent did.
protect: [package.json]
# These are left out of snapshots.
ignore: [node_modules]

# A unit's tests are released once all that it needs pass theirs.
units:
  - id: words
  - id: counts
    needs: [words]
  - id: longest
    needs: [words]
  - id: summary
    needs: [counts, longest] # a join: it waits for both
    # test: { timeout: 2m }
    # retires: { words: [the id of a test that this requirement replaces] }
