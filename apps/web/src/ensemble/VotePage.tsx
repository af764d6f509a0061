import {
  type PublishedVote,
  type Reply,
  SILENCE_TEXTS,
  SILENCES,
  type VotedCase,
} from "@loopyard/contract";
import { useQuery } from "@tanstack/react-query";
import { useParams } from "react-router";
import { client } from "../data/client.ts";
import { Async, Empty } from "../ui/Async.tsx";
import { Marks } from "../ui/Badge.tsx";
import { counted, dateTime, number } from "../ui/format.ts";
import { Card, Columns, type Fact, Headlines, Page, Table } from "../ui/Page.tsx";
import { readable, visible } from "../ui/text.ts";
import { Above, linksTo, marksOf, Notes } from "./members.tsx";
import { Statistics } from "./Statistics.tsx";

interface Props {
  vote: PublishedVote;
}

const capital = (text: string) => text.replace(/^./, (first) => first.toUpperCase());

export function VotePage() {
  const { id = "" } = useParams();
  const query = useQuery({ queryKey: ["vote", id], queryFn: () => client.ensembles.vote(id) });
  return (
    <Async query={query} what="the vote">
      {(vote) => (
        <Page
          title={`A vote on ${vote.task}`}
          above={<Above {...vote} />}
          badges={
            <Marks
              marks={[
                ...new Set([...marksOf(vote), ...(vote.sandbox === "local" ? ["unisolated"] : [])]),
              ]}
            />
          }
          lead={`Run and reported by ${visible(vote.publisher)}, ${dateTime(vote.publishedAt)}. This server did not run it.`}
        >
          <Notes notes={[...vote.notes, ...(vote.stats?.notes ?? [])]} leftOut={vote.leftOut} />
          <Headlines facts={headlinesOf(vote)} />
          <Programs vote={vote} />
          <Examples vote={vote} />
          {vote.stats && (
            <Statistics
              stats={vote.stats}
              counts={[["Judged cases", vote.stats]]}
              nameOf={linksTo(vote)}
            />
          )}
        </Page>
      )}
    </Async>
  );
}

function headlinesOf({ cases, seed, unanimous, majority, noMajority, judged }: PublishedVote) {
  const facts: Fact[] = [
    ["Cases", number(cases), seed !== null && `from seed ${seed}`],
    ["With a majority", number(unanimous + majority), `${number(unanimous)} unanimous`],
    ["No majority", number(noMajority)],
  ];
  if (!judged) return facts;
  const { majorityRight, majorityWrong, bestMember } = judged;
  return facts.concat([
    ["Majority wrong", number(majorityWrong), `right on ${number(majorityRight)}`],
    [
      "The vote fails",
      number(majorityWrong + judged.noMajority),
      `of ${number(judged.cases)} judged`,
    ],
    ["Its best member fails", number(bestMember.failures), visible(bestMember.name)],
  ]);
}

function Programs({ vote }: Props) {
  const nameOf = linksTo(vote);
  const titles = ["answered", ...Object.values(SILENCE_TEXTS), "outvoted", "failures"];
  const columns = ["answered", ...SILENCES, "outvoted", "failures"] as const;
  return (
    <Card title="Programs">
      <Table label="Programs">
        <Columns titles={["Trial", ...titles.map((title) => `>${capital(title)}`)]} />
        <tbody>
          {vote.members.map((member) => (
            <tr key={member.id}>
              <th scope="row">{nameOf(member.name)}</th>
              {columns.map((column) => (
                <td key={column} className="number">
                  {number(member[column])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
      {vote.members
        .filter(({ problem }) => problem)
        .map(({ id, name, problem }) => (
          <div key={id} className="inset">
            <strong>{visible(name)}</strong>
            <code className="output">{readable(problem ?? "")}</code>
          </div>
        ))}
    </Card>
  );
}

const Said = ({ reply: { output, silence }, by }: { reply: Reply; by: string }) => (
  <li>
    {silence ? (
      <em>{SILENCE_TEXTS[silence]}</em>
    ) : (
      <code className="output">{visible(output ?? "")}</code>
    )}{" "}
    <span className="muted">from {visible(by)}</span>
  </li>
);

const Example = ({ example }: { example: VotedCase }) => (
  <div className="inset">
    <p>
      <strong>
        Case {example.case}, {example.isRight === false ? "majority wrong" : example.outcome}
      </strong>{" "}
      <code className="output">{visible(example.input)}</code>
    </p>
    <ul className="replies">
      {[...example.replies.entries()].map(([at, reply]) => (
        <Said key={at} reply={reply} by={reply.members.join(", ")} />
      ))}
      {example.reference && <Said reply={example.reference} by="the reference" />}
    </ul>
  </div>
);

function Examples({ vote: { examples, withheld, command, cases } }: Props) {
  return (
    <Card
      title="Examples"
      aside={!withheld && <code className="output muted">{visible(command)}</code>}
    >
      {examples.map((example) => (
        <Example key={example.case} example={example} />
      ))}
      {withheld && (
        <Empty title="Withheld">
          Outputs may give the reference away, which only the task's author and admins may see.
        </Empty>
      )}
      {!withheld && examples.length === 0 && (
        <Empty title="No disagreement">The programs agree on {counted(cases, "case")}.</Empty>
      )}
    </Card>
  );
}
