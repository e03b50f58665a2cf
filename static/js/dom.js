// Small helpers that every module uses.

export const byId = (id) => document.getElementById(id);
export const screen = () => byId("screen");
export const isStudent = document.body.matches(".student");
export const on = (type, listener, options) => document.addEventListener(type, listener, options);
export const emit = (type, detail) => document.dispatchEvent(new CustomEvent(type, { detail }));

/** Listen for an event on anything that matches a selector, now or after a swap. */
export function delegate(type, selector, listener) {
  on(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) listener(element, event);
  });
}

export function setText(element, text) {
  if (element && element.textContent !== text) element.textContent = text;
}

export const fields = (query) => Object.fromEntries(new URLSearchParams(query));

/** Do something with the browser's storage, which may be full or switched off. */
export function stored(action, kind = "localStorage") {
  try {
    return action(window[kind]);
  } catch {
    return undefined;
  }
}

/** crypto.randomUUID does not exist over plain HTTP. */
export const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** A morph leaves what was chosen or typed in a control. Set each to what the server says, unless it is being typed in. */
export function syncControls(root) {
  for (const option of root.querySelectorAll("option[selected]")) if (!option.selected) option.selected = true;
  for (const input of root.querySelectorAll("input:not([type=file], [hx-morph-skip])")) {
    if (input.type === "checkbox") input.checked = input.defaultChecked;
    else if (input !== document.activeElement) input.value = input.defaultValue;
  }
}

/** Put a fixed element under a rectangle or over it, whichever is preferred if there is room, and inside the window. */
export function placeBeside(element, box, prefer = "below") {
  const { clientWidth, clientHeight } = document.documentElement;
  const room = element.offsetHeight + 6;
  const below = prefer === "below" ? box.bottom + room <= clientHeight : box.top < room;
  element.style.left = `${Math.max(4, Math.min(box.left, clientWidth - element.offsetWidth - 4))}px`;
  element.style.top = `${Math.max(4, Math.min(below ? box.bottom + 6 : box.top - room, clientHeight - room))}px`;
}
