// Keeps the panels up to date. The coordinator writes their HTML.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new TypeError(`#${id} is not a ${type.name}`);
  return found;
}

const form = element("sign-in", HTMLFormElement);
const tokenText = element("token", HTMLInputElement);
const tokenFile = element("token-file", HTMLInputElement);
const signOutButton = element("sign-out", HTMLButtonElement);
const main = element("panels", HTMLElement);
const find = element("find", HTMLInputElement);
const trouble = element("trouble", HTMLElement);

const away = "The coordinator does not answer, so what is shown may be old. The page keeps trying.";
const patienceSeconds = 20;
const retrySeconds = 2;

/** It is kept nowhere else: browsers write their storage and cookies to disk. */
let token = "";

/**
 * Asks about what the viewer has chosen, which is the part of the URL after the #.
 * @param {string} path
 * @param {Record<string, string>} [query]
 * @param {Record<string, string>} [headers]
 * @param {AbortSignal} [signal]
 */
function ask(path, query, headers, signal) {
  const all = new URLSearchParams({ ...Object.fromEntries(choice()), ...query });
  return fetch(`${path}?${all}`, { headers: { ...headers, Authorization: `Bearer ${token}` }, signal });
}

function choice() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {string} text */
function warn(text) {
  if (trouble.textContent !== text) trouble.textContent = text; // a screen reader says each change
}

/**
 * Changes only what differs, so that focus, selection and scrolling stay.
 * @param {Node} shown
 * @param {Node} wanted
 */
function patch(shown, wanted) {
  const old = [...shown.childNodes];
  for (const next of [...wanted.childNodes]) {
    const node = old.shift();
    if (!node) {
      shown.appendChild(next);
    } else if (node instanceof Element && next instanceof Element && shape(node) === shape(next)) {
      for (const { name, value } of next.attributes) {
        if (node.getAttribute(name) !== value) node.setAttribute(name, value);
      }
      patch(node, next);
    } else if (!node.isEqualNode(next)) {
      node.replaceWith(next);
    }
  }
  for (const node of old) node.remove();
}

/** @param {Element} node */
function shape(node) {
  return [node.tagName, ...node.getAttributeNames()].join();
}

class Panel {
  version = "";
  timer = 0;
  request = new AbortController();

  /**
   * @param {string} name
   * @param {() => Record<string, string>} [query]
   */
  constructor(name, query) {
    this.element = element(name, HTMLElement);
    this.query = query;
  }

  /** Asks now, and again whenever the coordinator says, for as long as someone can see the page. */
  async refresh() {
    clearTimeout(this.timer);
    this.request.abort();
    if (!token || document.hidden) return;
    const { signal } = (this.request = new AbortController());
    let rest = retrySeconds;
    try {
      const limit = AbortSignal.any([signal, AbortSignal.timeout(1000 * patienceSeconds)]);
      const response = await ask(`panels/${this.element.id}`, this.query?.(), { "If-None-Match": this.version }, limit);
      const text = await response.text();
      if (response.status === 401 || response.status === 403) return signOut(`You are not signed in, because ${text.trim()}.`);
      rest = Number(response.headers.get("Retry-After")) || rest;
      this.show(response, text);
    } catch {
      if (signal.aborted) return;
      warn(away);
    }
    this.timer = setTimeout(() => this.refresh(), 1000 * rest);
  }

  /**
   * @param {Response} response
   * @param {string} text
   */
  show(response, text) {
    if (trouble.textContent === away) warn("");
    showSignedIn(true);
    if (response.status === 304) return;
    this.version = response.headers.get("ETag") ?? "";
    if (response.ok) {
      patch(this.element, Object.assign(document.createElement("template"), { innerHTML: text }).content);
    } else {
      this.element.replaceChildren(Object.assign(document.createElement("p"), { className: "hint", textContent: text }));
    }
  }

  clear() {
    this.version = "";
    this.element.replaceChildren();
  }
}

const sweeps = new Panel("sweeps", () => ({ find: find.value }));
const curves = new Panel("curves");
const panels = [sweeps, curves, new Panel("workers")];

function refreshAll() {
  for (const panel of panels) panel.refresh();
}

/** @param {boolean} signedIn */
function showSignedIn(signedIn) {
  form.hidden = signedIn;
  main.hidden = signOutButton.hidden = !signedIn;
}

/** @param {string} text */
function signIn(text) {
  token = text.replace(/[^\w-]/g, "").slice(0, 8192) || "none"; // whatever was given must fit in a header
  form.reset();
  warn("");
  refreshAll();
}

/** @param {string} reason */
function signOut(reason) {
  token = "";
  refreshAll();
  for (const panel of panels) panel.clear();
  showSignedIn(false);
  warn(reason);
  tokenText.focus();
}

/** @param {HTMLButtonElement} button */
async function download(button) {
  const link = Object.assign(document.createElement("a"), { download: button.dataset.file });
  main.ariaBusy = "true";
  warn("");
  try {
    const response = await ask("results.csv", { sweep: button.value });
    if (!response.ok) return warn(`The download failed, because ${(await response.text()).trim()}.`);
    link.href = URL.createObjectURL(await response.blob());
    link.click();
    URL.revokeObjectURL(link.href);
  } catch {
    warn("The download was cut off. Try again, or use 'hopsweep results'.");
  } finally {
    main.ariaBusy = "false";
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(tokenText.value);
});
tokenFile.addEventListener("change", () => tokenFile.files?.[0]?.slice(0, 8192).text().then(signIn));
signOutButton.addEventListener("click", () => signOut(""));
find.addEventListener("input", () => sweeps.refresh());
sweeps.element.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")) curves.element.focus(); // on a phone, this scrolls to them
});
curves.element.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement && main.ariaBusy !== "true") download(target);
});
addEventListener("hashchange", refreshAll);
document.addEventListener("visibilitychange", refreshAll);
