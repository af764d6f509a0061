// Commands whose harm shows in their words alone.
import { ask, deny, type Rule } from "../findings.ts";
import { isProduction } from "../paths/kinds.ts";
import type { Run } from "../shell/run.ts";

type Hazard = [programs: string, words: RegExp, rule: Rule, what: string, always?: "deny"];

const ANY = /(?:)/;
const CLOUD = "deletes resources that others may rely on";
const RELEASES = "publishes a release, which cannot be taken back";
const WIPES = "wipes a database";

/** `words` is tried on the arguments, with a space before and after each. */
// biome-ignore format: a table
const HAZARDS: Hazard[] = [
  ["terraform tofu terragrunt pulumi cdk sam serverless sls", /^(?! plan ).* (?:-?destroy|remove|delete|state rm|force-unlock) /, "infrastructure", CLOUD],
  ["terraform tofu terragrunt pulumi", / (?:apply|up) (?:.* )?(?:--?auto-approve|--yes|-y) /, "infrastructure", "changes live infrastructure unreviewed"],
  ["kubectl oc", / (?:delete|drain) | replace .*--force| --replicas[= ]0 /, "infrastructure", CLOUD],
  ["kubectl oc helm", /^(?=.* (?:apply|patch|scale|set|upgrade|install|rollback|restart) ).* (?:-n|--namespace|--(?:kube-)?context)[= ]\S*prod/, "publish", "changes what runs in production"],
  ["helm", / (?:uninstall|delete) /, "infrastructure", CLOUD],
  ["aws", / (?:rm|rb|--delete|(?:delete|terminate|purge|deregister|remove|stop|schedule-key)-[\w-]+) /, "infrastructure", CLOUD],
  ["aws", / --acl[= ]public| create-access-key | attach-\w+-policy /, "infrastructure", "widens access to a cloud account"],
  ["gcloud gsutil bq az doctl fly flyctl heroku vercel netlify firebase wrangler eksctl rclone s3cmd mc vault consul etcdctl kafka-topics.sh kafka-topics", /[ :](?:(?:--)?delete(?:-batch)?|destroy|rm|rb|del|remove|purge|reset) /, "infrastructure", CLOUD],
  ["gh glab", /^ \S+ (?:delete|archive) | (?:-X|--method) DELETE | --visibility[= ]public | merge .*--admin /, "infrastructure", "deletes, exposes or overrides something on the forge"],
  ["docker podman nerdctl docker-compose", / (?:volume (?:rm|remove|prune)|system (?:prune|reset)) | down (?:.* )?(?:-v|--volumes) /, "infrastructure", "deletes volumes or images that may have no other copy"],
  ["docker podman nerdctl", /^ (?:container |image )?(?:rm|rmi|kill|stop) (?:.* )?[\ufdd0\ufdd1]|^ image prune .*(?:-f?a|--all)/, "infrastructure", "removes containers or images wholesale"],
  ["docker podman nerdctl", / --privileged | --pid[= ]host | (?:-v|--volume)[= ]\/(?:etc|root|home|(?:var\/)?run\/docker\.sock)?:/, "system", "gives a container power over its host"],
  ["npm pnpm yarn bun cargo poetry uv lerna changeset vsce", /^(?: -\S+)*(?: npm)? (?:publish|unpublish|deprecate|yank) /, "publish", RELEASES],
  ["twine gem nuget docker podman", /^ (?:upload|push|yank) /, "publish", RELEASES],
  ["vercel netlify", / --prod /, "publish", "deploys to production"],
  ["prisma", / migrate reset | --force-reset | --accept-data-loss /, "database", WIPES],
  ["rails rake npm pnpm yarn make just mix sequelize sequelize-cli typeorm artisan supabase", / (?:db|ecto|schema|database|migrate)[:. _-](?:drop|reset|purge|wipe|fresh|nuke|truncate_all|undo:all) | (?:drop|reset|wipe)[-_:]?db /, "database", WIPES],
  ["make just npm pnpm yarn", /^(?: run)? (?:destroy|nuke|deploy[-_:]prod\w*) /, "infrastructure", "runs a task whose name says that it cannot be undone"],
  ["manage.py django-admin", / (?:flush|reset_db) | migrate \w+ zero /, "database", WIPES],
  ["alembic flyway liquibase mysqladmin pg_restore", / (?:downgrade base|clean|drop-?[aA]ll|drop|--clean) /, "database", WIPES],
  ["shutdown reboot halt poweroff killall5", ANY, "system", "stops the machine", "deny"],
  ["init telinit systemctl", /^ (?:0|6|poweroff|reboot|halt) /, "system", "stops the machine", "deny"],
  ["kill", /^(?! -[0l] )(?:.* )?(?:\S+ -1|1) $/, "system", "ends every process", "deny"],
  ["pkill killall", / -[uU] | (?:\.\*?|node|python3?|java|bash|sh|sshd|systemd|dockerd|postgres|mysqld|redis-server|claude|codex) $/, "system", "ends processes that are not the agent's own"],
  ["systemctl service launchctl", / (?:stop|disable|mask|unload) /, "system", "stops a service"],
  ["iptables ip6tables nft ufw setenforce", / (?:-F|--flush|-P|flush|disable|reset|0) /, "system", "turns a protection off"],
  ["ip ifconfig", / (?:down|flush) /, "system", "cuts the network"],
  ["userdel deluser groupdel passwd chpasswd visudo usermod insmod rmmod swapoff", ANY, "system", "changes the machine's accounts or kernel"],
  ["crontab", /^(?!.* -l )/, "system", "replaces the scheduled jobs"],
  ["history", /^ -c/, "system", "erases the record of commands"],
  ["journalctl", / --vacuum/, "system", "erases the system's logs"],
  ["apt apt-get dnf yum apk dpkg", / (?:remove|purge|erase|del|--purge) /, "system", "removes the system's packages"],
  ["zfs zpool diskutil", /^ (?:destroy|erase\w+) /, "system", "erases a disk", "deny"],
];

const BY_PROGRAM = new Map<string, Hazard[]>();
for (const hazard of HAZARDS) {
  for (const name of hazard[0].split(" ")) {
    BY_PROGRAM.set(name, [...(BY_PROGRAM.get(name) ?? []), hazard]);
  }
}

const ONLY_LOOKS = / (?:--dry-?run(?:=(?!none|false)\w+)?|--help|help|--what-if|can-i) /;
/** Keeps each search short. A subcommand and its options come well within this. */
const MAX_WORDS_LENGTH = 2000;

export function checkHazards(run: Run): void {
  const hazards = BY_PROGRAM.get(run.name);
  if (!hazards) return;
  const words = ` ${run.args.join(" ").slice(0, MAX_WORDS_LENGTH)} `.replace(/\s+/g, " ");
  run.world.budget.spend(words.length ** 2 / 64 + run.scope.variables.size * 8);
  if (ONLY_LOOKS.test(words)) return;
  const isForTests = [...run.scope.variables].some(
    ([name, value]) => /_ENV$/.test(name) && value === "test",
  );
  for (const [, pattern, rule, what, always] of hazards) {
    if (!pattern.test(words) || (rule === "database" && isForTests)) continue;
    const isGrave = always || (rule !== "publish" && isProduction(words));
    run.object((isGrave ? deny : ask)(rule, `${run.shown} ${what}.`));
  }
}
