// Starts Python, and then stands where the server would: the app's own page is written over this one, and its requests
// are answered by the worker. This is a classic script, since some browsers take no import map after a module has run.

(async () => {
  const { id, address: firstAddress } = document.currentScript.dataset;
  const byId = (name) => document.getElementById(name);
  const quietly = (action) => { try { return action(); } catch { return null; } };

  // Someone who returns sees their own last screen meanwhile, and not the numbers that they have since changed.
  const last = quietly(() => localStorage.getItem(`screen ${id}`));
  if (last) byId("app").innerHTML = last;
  byId("app").inert = true;
  await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const [shell, warning, style] = [document.documentElement.cloneNode(true), byId("unkept").content, byId("starting").previousElementSibling];

  let kept = null;
  let version = 0; // of the file that Python has
  let file; // the newest one
  let pending;
  let worker;

  const ask = (message) => new Promise((resolve, reject) => {
    pending = { resolve, reject };
    worker.postMessage(message);
  });

  const through = async (data, stream) => new Uint8Array(await new Response(new Blob([data]).stream().pipeThrough(stream)).arrayBuffer());

  function unpack({ dataset, textContent }) {
    const bytes = Uint8Array.fromBase64?.(textContent) ?? Uint8Array.from(atob(textContent), (letter) => letter.charCodeAt(0));
    return through(bytes, new DecompressionStream("gzip")).then((data) => [dataset.part, data]);
  }

  function save(blob, name) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  async function saveWithWork() {
    const packed = await through(file, new CompressionStream("gzip"));
    shell.querySelector("[data-part=work]").textContent = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
    shell.querySelector("#app").innerHTML = byId("app").innerHTML;
    Object.assign(shell.querySelector("#pack").dataset, { id: crypto.getRandomValues(new Uint32Array(4)).join("-"), address: location.hash.slice(1) });
    save(new Blob(["<!doctype html>", shell.outerHTML], { type: "text/html" }), `${document.title}.html`);
  }

  function stopKeeping() {
    kept = null;
    if (byId("starting") || byId("not-kept")) return;
    document.body.prepend(warning.cloneNode(true));
    byId("not-kept").querySelector("button").onclick = saveWithWork;
  }

  const otherTabs = quietly(() => new BroadcastChannel(`ratings-lab ${id}`));
  otherTabs?.addEventListener("message", () => document.dispatchEvent(new CustomEvent("changed-elsewhere")));

  // A request is answered from the newest stored work, and its reply goes out only once its changes are stored.
  // If another tab stored something in between, it is answered again from that.
  async function exchange(request) {
    const stored = await kept?.read(version).catch(stopKeeping);
    if (stored?.file) ({ version, file } = stored);
    const [status, headers, body, address, changed] = await ask({ ...request, file: stored?.file });
    if (changed) {
      if ((await kept?.write(version, changed).catch(stopKeeping)) === false) return exchange(request);
      [version, file] = [version + 1, changed];
      otherTabs?.postMessage("");
    }
    return Object.assign(new Response(status === 204 ? null : body, { status, headers }), { address });
  }

  let queue = Promise.resolve();

  async function answered(address, options) {
    const request = new Request(new URL(address, document.baseURI), options);
    const { pathname, search } = new URL(request.url);
    const turn = queue.then(async () => {
      const body = new Uint8Array(await request.arrayBuffer());
      request.signal.throwIfAborted();
      return exchange({ method: request.method, url: pathname + search, headers: [...request.headers], body });
    });
    queue = turn.catch(() => {});
    const response = await turn;
    request.signal.throwIfAborted();
    return response;
  }

  const inThisFile = (address) => `${location.href.split("#")[0]}#${address}`;

  // What a page leaves to the browser: a download, or a page of its own such as a handout, which goes in `target`.
  async function navigate(address, target) {
    const response = await answered(address);
    const name = /filename\*=UTF-8''([^;]+)|filename="?([^";]+)(?!.*filename\*)/.exec(response.headers.get("Content-Disposition"));
    if (name) return save(await response.blob(), name[1] ? decodeURIComponent(name[1]) : name[2]);
    if (target) return write(target, await response.text(), response.address);
    const problem = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main p")?.textContent;
    document.dispatchEvent(new CustomEvent("notice", { detail: response.ok ? "This browser will not open a new window here." : problem }));
  }

  function write(target, html, ownAddress) {
    target.document.open();
    target.document.write(html);
    target.document.close();
    const windowFor = ({ target: name }) => (name ? open() : target !== window && target); // opened at once, or it is a pop-up
    target.addEventListener("click", (event) => {
      const link = event.target.closest?.("a[href]");
      if (!link || event.defaultPrevented || link.origin !== new URL(document.baseURI).origin) return;
      event.preventDefault();
      if (link.matches("[download], [target]")) navigate(link.href, windowFor(link));
      else open(inThisFile(link.pathname + link.search));
    });
    target.addEventListener("submit", (event) => {
      const form = event.target;
      if (event.defaultPrevented || form.method !== "get") return;
      event.preventDefault();
      const query = new URLSearchParams(new FormData(form, event.submitter));
      const action = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
      navigate(`${new URL(action, new URL(ownAddress, document.baseURI)).pathname}?${query}`, windowFor(form));
    });
  }

  try {
    worker = new Worker(`data:text/javascript,${encodeURIComponent(byId("worker").textContent)}`, { type: "module" });
    worker.onerror = () => pending.reject(new Error("Its worker was refused."));
    worker.onmessage = ({ data }) => {
      if (data.done) byId("starting").firstElementChild.value = data.done;
      else if (data.error) pending.reject(new Error(data.error));
      else pending.resolve(data.reply);
    };
    const parts = Object.fromEntries(await Promise.all([...document.querySelectorAll("[data-part]")].map(unpack)));
    kept = await openKept(id).catch(() => null);
    const stored = await kept?.read().catch(stopKeeping);
    [version, file] = [stored?.version ?? 0, stored?.file ?? parts.work];
    await ask({ parts, work: file, id });

    let page = await answered(location.hash.startsWith("#/") ? location.hash.slice(1) : version ? "/" : firstAddress);
    if (!page.ok) page = await answered("/");
    const [html, scrolled] = [await page.text(), scrollY];
    history.replaceState(history.state, "", inThisFile(page.address));
    const isBehind = async () => (await kept?.read(version).catch(stopKeeping))?.version > version;
    Object.assign(window, { askPython: answered, isBehind, firstAddress: page.address });
    write(window, html, page.address);
    document.head.append(style);
    scrollTo(0, scrolled);
  } catch (error) {
    console.error(error);
    byId("starting").textContent = "The lab could not start here. Download this page, and open it in a recent Chrome, Edge, Firefox or Safari.";
    return;
  }
  if (!kept) stopKeeping();

  addEventListener("pagehide", () => version && quietly(() => localStorage.setItem(`screen ${id}`, byId("app").innerHTML)));
})();
