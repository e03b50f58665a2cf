// All that ties the page to a server: its requests, its event stream and its address. Nothing else names any of them.

/** Make a request, as fetch does. */
export const ask = (url, request) => fetch(url, request);

/** Open an event stream. */
export const listen = (url) => new EventSource(url);

/** Return the screen's URL, from the address bar. */
export const here = () => new URL(location.href);

/** Return what the address bar holds for a screen's URL. */
export const href = (url) => url;
