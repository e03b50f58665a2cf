// All that ties the page to a server: its requests, its event stream and its address. Nothing else names any of them.

/** How long a reply may take before the server counts as away, and before the request is made again. */
export const [SLOW_MS, GIVE_UP_MS] = [4000, 30000];

/** Make a request, as fetch does. */
export const ask = (url, request) => fetch(url, request);

/** Open an event stream. */
export const listen = (url) => new EventSource(url);

/** Return the screen's URL, from the address bar. */
export const here = () => new URL(location.href);

/** Return what the address bar holds for a screen's URL. */
export const href = (url) => url;
