// Stands in for js/wire.js. Requests go to the worker (see start.js), and the address is kept after the "#".

/** The worker may be busy, but it is never away. */
export const [SLOW_MS, GIVE_UP_MS] = [2 ** 31 - 1, 2 ** 31 - 1];

export const ask = (url, request) => window.askPython(url, request);

/** The only news is that another tab has stored something, which is newer than any screen. */
export function listen() {
  const stream = new EventTarget();
  const tell = (type, data) => stream.dispatchEvent(new MessageEvent(type, { data }));
  const changed = () => tell("stamp", "elsewhere=1");
  const beat = setInterval(tell, 1000, "beat");
  document.addEventListener("changed-elsewhere", changed);
  window.isBehind().then((behind) => behind && changed());
  stream.close = () => {
    clearInterval(beat);
    document.removeEventListener("changed-elsewhere", changed);
  };
  return stream;
}

export const here = () => new URL(location.hash.slice(1) || window.firstAddress, document.baseURI);

export const href = (url) => `${location.href.split("#")[0]}#${url}`;
