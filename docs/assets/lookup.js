// Finds the page for a name or a message. data.js holds the answers, as `lnnkb query` resolves them.
const SITE_ROOT = new URL("..", document.currentScript.src);

// `torch.nn.Conv2d(3, 16, 3)` and `conv2d` both lead to nn.Conv2d. Gives [title, address], or undefined.
function placeOfName(written) {
  const name = written.trim().replace(/\(.*$/s, "");
  if (!/^[\w.]+$/.test(name)) return undefined;
  const keys = [name, name.split(".").pop().toLowerCase().replaceAll("_", "")];
  return LNNKB.places[LNNKB.names[keys.find((key) => Object.hasOwn(LNNKB.names, key))]];
}

// The recorded messages that hold the text, or that it holds, the closest first. Numbers do not count.
function placesOfMessage(written) {
  const SHORTEST = 8;
  const simplified = (text) => text.toLowerCase().replace(/\d+/g, "0").replace(/[^\p{L}\d_]+/gu, " ").trim();
  const wanted = simplified(written);
  if (wanted.length < SHORTEST || (!wanted.includes(" ") && !wanted.includes("_"))) return [];
  return LNNKB.messages
    .map((entry) => ({ entry, text: simplified(entry[0]) }))
    .filter(({ text }) => text.includes(wanted) || (text.length >= SHORTEST && wanted.includes(text)))
    .sort((a, b) => Math.abs(a.text.length - wanted.length) - Math.abs(b.text.length - wanted.length))
    .map(({ entry }) => entry);
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Sets parameters of the address without a new history entry. An empty value removes one.
function keepInAddress(values) {
  const address = new URL(location);
  for (const [name, value] of Object.entries(values)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(history.state, "", address);
}
