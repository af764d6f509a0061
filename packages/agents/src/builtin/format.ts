/** A tool as it is offered to a model. */
export interface ToolOffer {
  name: string;
  description: string;
  schema: object;
}

export interface Call {
  id: string;
  tool: string;
  /** As JSON, which a model may have got wrong. */
  input: string;
}

export interface Result {
  id: string;
  output: string;
  isError: boolean;
}

/** A tool's result as it stands in a conversation. */
export interface PastResult {
  /** The tool's name and its input. */
  call: string;
  output: string;
  replace(output: string): void;
}

/** Both formats keep a result's text in `content`. */
export const pastResult = (holder: Record<string, unknown>, call = ""): PastResult => ({
  call,
  output: String(holder.content),
  replace(output) {
    holder.content = output;
  },
});

export interface Reply {
  /** To be sent back as it came: providers sign their reasoning. */
  message: object;
  text: string;
  reasoning: string;
  calls: Call[];
  /** It stopped at the limit on output. */
  isCut: boolean;
  /** The size of the conversation with this reply in it, if the provider says. */
  contextTokens?: number;
}

export interface Request {
  model: string;
  provider: string;
  system: string;
  tools: ToolOffer[];
  messages: object[];
  maxOutputTokens: number;
}

/** All that differs between two providers' request formats. */
export interface Format {
  path: string;
  headers(token: string): Record<string, string>;
  body(request: Request): object;
  /** Throws on a body that is no reply. */
  read(body: unknown): Reply;
  user(text: string): object;
  results(results: Result[]): object[];
  /** The oldest first. */
  pastResults(messages: object[]): PastResult[];
}
