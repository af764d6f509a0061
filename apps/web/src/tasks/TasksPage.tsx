import type { TaskSummary } from "@loopyard/contract";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { client } from "../data/client.ts";
import { taskPath } from "../data/paths.ts";
import { take } from "../data/queries.ts";
import { useViewParams } from "../data/use-params.ts";
import { Async, Empty } from "../ui/Async.tsx";
import { Field } from "../ui/Field.tsx";
import { NONE, number, shortId } from "../ui/format.ts";
import { Columns, More, Page, Table } from "../ui/Page.tsx";
import { visible } from "../ui/text.ts";

const PAGE = 200;

const matches = ({ id, title, language, domain, tags }: TaskSummary, words: string) =>
  [id, title, language, domain, ...tags]
    .join(" ")
    .toLowerCase()
    .includes(words.trim().toLowerCase());

export function TasksPage() {
  const [{ q = "" }, change] = useViewParams();
  const [most, setMost] = useState(PAGE);
  const query = useQuery({ queryKey: ["tasks"], queryFn: () => take(client.tasks()) });
  return (
    <Page title="Tasks" lead="The latest version of each.">
      <div className="filters">
        <Field label="Find">
          <input
            type="search"
            placeholder="Name or tag"
            value={q}
            onChange={({ target }) => change({ q: target.value })}
          />
        </Field>
      </div>
      <div className="card">
        <Async query={query} what="the tasks">
          {({ items }) => {
            const found = items.filter((task) => matches(task, q));
            if (found.length === 0) {
              return (
                <Empty title={q ? "No task matches" : "No tasks yet"}>
                  Add one with <code>loopyard tasks add FOLDER</code>.
                </Empty>
              );
            }
            return (
              <>
                <Table label="Tasks">
                  <Columns
                    titles={["Task", "Language", "Domain", ">Units", ">Layers", "Version"]}
                  />
                  <tbody>
                    {found.slice(0, most).map((task) => (
                      <Row key={task.id} task={task} />
                    ))}
                  </tbody>
                </Table>
                {found.length > most && <More what="tasks" onClick={() => setMost(most * 2)} />}
              </>
            );
          }}
        </Async>
      </div>
    </Page>
  );
}

const Row = ({ task }: { task: TaskSummary }) => (
  <tr>
    <th scope="row" className="entry">
      <div>
        <Link to={taskPath(task.id)}>{task.id}</Link>
      </div>
      <small>{visible(task.title)}</small>
    </th>
    <td>{visible(task.language ?? NONE)}</td>
    <td>{visible(task.domain ?? NONE)}</td>
    <td className="number">{number(task.unitCount)}</td>
    <td className="number">{number(task.layerCount)}</td>
    <td>
      <code>{shortId(task.version)}</code>
    </td>
  </tr>
);
