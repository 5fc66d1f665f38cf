// The parts of the script that are fetched only when they are needed.

const RETRY_MS = 500;

/** Loads a module once, waiting for the server if it is away. `file` is its name in the bundle. */
export function chunk<Module>(file: string, load: () => Promise<Module>): () => Promise<Module> {
  let loading: Promise<Module> | undefined;
  return () => {
    loading ??= load().catch(() => loadAgain<Module>(file));
    return loading;
  };
}

async function loadAgain<Module>(file: string): Promise<Module> {
  // A browser remembers that an import has failed, so this one needs another address.
  const address = new URL(`${file}?again`, import.meta.url).href;
  while (!(await arrives(address))) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  return import(address);
}

/** All of it is read, so that the import finds it in the browser's cache. */
async function arrives(address: string): Promise<boolean> {
  try {
    const answer = await fetch(address);
    await answer.blob();
    return answer.ok;
  } catch {
    return false;
  }
}
