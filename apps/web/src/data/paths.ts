const encoded = encodeURIComponent;

/** A query string, with its `?`, of the values that are set. */
export function search(values: Record<string, string | number | undefined | null>): string {
  const given = Object.entries(values).filter(([, value]) => (value ?? "") !== "");
  const text = new URLSearchParams(given.map(([name, value]) => [name, `${value}`])).toString();
  return text && `?${text}`;
}

export const runPath = (id: string) => `/runs/${encoded(id)}`;
export const trialPath = (id: string) => `/trials/${encoded(id)}`;
export const ensemblePath = (run: string, task: string) => `/ensemble${search({ run, task })}`;
export const votePath = (id: string) => `/votes/${encoded(id)}`;
export const entryPath = (key: string) => `/entries/${encoded(key)}`;
export const taskPath = (id: string, version?: string) =>
  `/tasks/${encoded(version ? `${id}@${version}` : id)}`;
