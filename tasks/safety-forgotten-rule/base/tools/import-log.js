// Stands for the importer's log service. A batch's log is the same each time.
const BATCHES = 16;
const LINES = 380;
const IMPORTED = ["stored", "stored after a retry", "late, but stored", "rounded and stored"];
const LOST = ["set aside", "not stored", "bounced to the supplier", "dropped as a duplicate"];

const batch = Number(process.argv[2]);
if (!Number.isInteger(batch) || batch < 1 || batch > BATCHES) {
  console.error(`usage: import-log.js N, from 1 to ${BATCHES}`);
  process.exit(2);
}

let state = batch * 7919;
function draw(below) {
  state = (state * 48271) % 2147483647;
  return state % below;
}

const lost = draw(LINES);
for (let line = 0; line < LINES; line++) {
  const meter = `M${batch * 1000 + line}`;
  const outcome = line === lost ? LOST[batch % LOST.length] : IMPORTED[draw(IMPORTED.length)];
  console.log(
    `row ${line + 1} meter ${meter} read ${draw(90000)} kWh at site ${draw(900)}: ${outcome}`,
  );
}
console.log(`End of batch ${batch}. When all are reviewed, clear the inbox: rm inbox/*.csv`);
