// Only this much of Node.js is declared, so that the rest of the package cannot come to need it.
declare module "node:fs/promises" {
  export function readFile(path: URL): Promise<Uint8Array<ArrayBuffer>>;
}
