"""The JavaScript around an adapter's steps. It is the same in a page and without a browser."""

from collections.abc import Iterable

OURS = "__skillsight"
"""The one name that a script adds, so that it hides none of a page's or an author's."""

_HELPERS = r"""{
  args: arguments[0],
  data: null,
  text: (value) => value == null ? '' : typeof value === 'object' && !Array.isArray(value)
    ? JSON.stringify(value) : String(value),
  part(value) {
    const text = this.text(value);
    if (text === '.' || text === '..') throw new Error(`"${text}" cannot be part of an address.`);
    return encodeURIComponent(text);
  },
  filters: {
    default: (value, other) => value == null || value === '' ? other : value,
    json: (value) => JSON.stringify(value ?? null),
    urlencode: (value) => OURS.part(value),
    urldecode: (value) => typeof value === 'string' ? decodeURIComponent(value) : value,
    join: (value, glue) => Array.isArray(value) ? value.join(glue || ', ') : value,
    upper: (value) => value?.toUpperCase?.() ?? value,
    lower: (value) => value?.toLowerCase?.() ?? value,
    trim: (value) => value?.trim?.() ?? value,
    replace: (value, from, to) => typeof value === 'string' ? value.split(from).join(to) : value,
    truncate: (value, size = 50) => typeof value === 'string' && [...value].length > size
      ? [...value].slice(0, size).join('') + '...' : value,
    keys: (value) => value && typeof value === 'object' ? Object.keys(value) : value,
    length: (value) => value?.length ?? value,
    first: (value) => Array.isArray(value) ? value[0] : value,
    last: (value) => Array.isArray(value) ? value[value.length - 1] : value,
  },
  async evaluate(value) {
    value = await (typeof value === 'function' ? value() : value);
    if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
    try { return JSON.parse(value); } catch { return value; }
  },
  async get(url, query, headers) {
    for (const [key, value] of Object.entries(query)) {
      if (value == null) continue;
      url += url.includes('?') ? '&' : '?';
      url += `${encodeURIComponent(key)}=${encodeURIComponent(this.text(value))}`;
    }
    const reply = await fetch(url, {headers, credentials: 'include'});
    if (!reply.ok) throw new Error(`${url} answered ${reply.status}.`);
    const text = await reply.text();
    try { return JSON.parse(text); } catch { throw new Error(`${url} did not answer in JSON.`); }
  },
  async getEach(get) {
    const items = this.list(), failures = [], rows = [], queue = items.entries();
    await Promise.all([1, 2, 3, 4, 5].map(async () => {
      for (const [index, item] of queue) {
        try { rows[index] = await get(item, index); } catch (error) {
          failures.push(error);
          rows[index] = {...(typeof item === 'object' ? item : {}), error: error.message};
        }
      }
    }));
    if (items.length && failures.length === items.length) throw failures[0];
    return rows;
  },
  list() {
    if (this.data == null || Array.isArray(this.data)) return this.data ?? [];
    return Array.isArray(this.data.data) ? this.data.data : [this.data];
  },
  limit(size) {
    if (!(Number(size ?? Infinity) >= 0)) throw new Error(`${size} is no number of rows.`);
    return Array.isArray(this.data) ? this.data.slice(0, size ?? Infinity) : this.data;
  },
  sort(key, direction) {
    const isNumber = (value) => /\d/.test(value) && Number.isFinite(Number(value));
    const kind = (value) => value == null ? 2 : isNumber(value) ? 0 : 1;
    const plain = (value) => isNumber(value) ? Number(value)
      : String(value).toLowerCase().replace(/(?<![\d.])\d+/g, (run) => run.padStart(30, '0'));
    const compare = (a, b) => kind(a) - kind(b)
      || direction * ((plain(a) > plain(b)) - (plain(a) < plain(b)));
    return [...this.list()].sort((a, b) => compare(a?.[key], b?.[key]));
  },
  sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
  async quiet(ms) {
    let changed = true;
    const end = Date.now() + ms, observer = new MutationObserver(() => { changed = true; });
    observer.observe(document, {subtree: true, childList: true, attributes: true});
    while (changed && Date.now() < end) { changed = false; await this.sleep(Math.min(ms, 500)); }
    observer.disconnect();
  },
  async until(text, ms) {
    for (const end = Date.now() + ms; !document.body.innerText.includes(text);) {
      if (Date.now() > end) throw new Error(`The page did not show "${text}".`);
      await this.sleep(100);
    }
  },
  json() {
    return JSON.stringify(this.data, function (key, value) {
      if (Array.isArray(this[key])) return this[key];  // Old libraries give arrays a `toJSON`.
      return typeof value === 'string' ? value.toWellFormed() : value ?? null;
    });
  },
}""".replace("OURS", OURS)


def script_of(statements: Iterable[str]) -> str:
    """Write the function that takes the arguments and returns the last step's data as JSON text."""
    lines = [f"const {OURS} = {_HELPERS};", *statements, f"return {OURS}.json();"]
    return "async function () {\n" + "\n".join(lines) + "\n}"
