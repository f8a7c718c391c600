// Builds releases of the site, and serves them from a sub-path as a plain static host would.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cp, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const PATH = "/course/lab/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export class StaticHost {
  /** Requests for which the connection drops. */
  isDropped = () => false;
  /** Requests that are never answered. */
  isStalled = () => false;
  /** Changes a file on its way out. */
  alter = (path, content) => content;
  #server = createServer((request, response) => this.#answer(request, response));

  constructor(folder) {
    this.checkout = join(folder, "checkout");
    this.site = join(folder, "site");
  }

  async start() {
    for (const path of ["www", "index.html", "LICENSE", "scripts"]) {
      await cp(path, join(this.checkout, path), { recursive: true, dereference: true });
    }
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.address = `http://127.0.0.1:${this.#server.address().port}${PATH}`;
  }

  /** Replaces the site with a release whose first exercise has this title, and returns the release's name. */
  async publish(title) {
    const file = join(this.checkout, "www/exercises/purification.txt");
    await writeFile(file, (await readFile(file, "utf8")).replace(/^title: .*/m, `title: ${title}`));
    const said = execFileSync(join(this.checkout, "scripts/make-dist"), [this.site], { encoding: "utf8" });
    return /Release (\w+)/.exec(said)[1];
  }

  goOffline() {
    this.isDropped = () => true;
  }

  goOnline() {
    this.isDropped = () => false;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #answer(request, response) {
    const { pathname } = new URL(request.url, this.address);
    if (this.isDropped(pathname)) return request.socket.destroy();
    if (this.isStalled(pathname)) return undefined;
    const path = pathname.slice(PATH.length) || "index.html";
    const content = pathname.startsWith(PATH) && (await readFile(join(this.site, path)).catch(() => false));
    if (!content) return response.writeHead(404).end();
    // Without the browser's own cache, only the service worker can answer offline.
    response.writeHead(200, {
      "Content-Type": TYPES[extname(path)] ?? "text/plain",
      "Cache-Control": "no-store",
    });
    response.end(this.alter(path, content));
  }
}
