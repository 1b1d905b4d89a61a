/** Log text, a file, a link, or a file under a name of the caller's choice, such as its path in a dropped folder. */
export type Input = string | Blob | URL | { name: string; blob: Blob };

export interface SortedInputs {
  names: string[];
  blobs: Blob[];
  links: string[];
}

/** Text becomes a file, and every file gets a name of its own. */
export function sortInputs(inputs: Input[]): SortedInputs {
  const files = new Map<string, Blob>();
  const links = new Set<string>();
  for (const input of inputs) {
    if (input instanceof URL) {
      links.add(input.href);
      continue;
    }
    const { name, blob } = named(input);
    let unique = name;
    for (let copy = 2; files.has(unique); copy++) unique = `${name} (${copy})`;
    files.set(unique, blob);
  }
  return { names: [...files.keys()], blobs: [...files.values()], links: [...links] };
}

function named(input: Exclude<Input, URL>): { name: string; blob: Blob } {
  if (typeof input === "string") return { name: "pasted text", blob: new Blob([input]) };
  if (input instanceof Blob) {
    const { webkitRelativePath, name }: Partial<File> = input;
    return { name: webkitRelativePath || name || "file", blob: input };
  }
  if (input?.blob instanceof Blob) return input;
  throw new TypeError("An input must be a string of log text, a Blob, a File or a URL object.");
}
