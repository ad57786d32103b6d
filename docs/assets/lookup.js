// What all scripts share: the page's language, and where a name or a message leads. data.js holds the answers.
const SITE_ROOT = new URL("..", document.currentScript.src);
const CHINESE_ROOT = new URL("zh/", SITE_ROOT);
const IN_CHINESE = location.href.startsWith(CHINESE_ROOT);

// A script's own words, in the page's language.
function say(english, values = {}) {
  return ((IN_CHINESE && LNNKB.chinese[english]) || english).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// For a Chinese reader, a link leads to the Chinese page if there is one, and is otherwise marked as English.
function linkTo(address, content, { className = "", chinese = IN_CHINESE } = {}) {
  const translated = chinese && LNNKB.translated.includes(address.replace(/[?#].*/s, ""));
  const link = element("a", { className, href: new URL(address, translated ? CHINESE_ROOT : SITE_ROOT) }, content);
  if (chinese && !translated) link.hreflang = "en";
  return link;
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

// `torch.nn.Conv2d(3, 16, 3)` and `conv2d` both lead to nn.Conv2d. Gives [title, address], or undefined.
function placeOfName(written) {
  const name = written.normalize("NFKC").trim().replace(/\(.*$/s, "");
  if (!/^[\w.]+$/.test(name)) return undefined;
  const keys = [name, name.toLowerCase(), name.split(".").pop().toLowerCase().replaceAll("_", "")];
  return LNNKB.places[LNNKB.names[keys.find((key) => Object.hasOwn(LNNKB.names, key))]];
}

// The layers of the longest Chinese word in the text, so that 转置卷积 is not taken for 卷积.
function placesOfChineseWord(written) {
  const [word] = Object.keys(LNNKB.words).filter((it) => written.includes(it)).sort((a, b) => b.length - a.length);
  return word ? LNNKB.words[word].split(" ").map(placeOfName) : [];
}

// The signatures whose pattern fits a line, as in `lnnkb triage`, and the recorded messages that are like it.
function placesOfMessage(written) {
  const SHORTEST = 8;
  const line = written.slice(0, 1000).replace(/\x1b?\[\d+(;\d+)*m/g, "").replace(/[‘’]/g, "'").replace(/\s+/g, " ").trim();
  const simplified = (text) => text.toLowerCase().replace(/\d+/g, "0").replace(/[^\p{L}\d_]+/gu, " ").trim();
  const wanted = simplified(line.replace(/ in \w+\.py(:\w+)?/, "")); // `lnnkb triage` prints a traceback so
  const fitting = LNNKB.messages.filter(({ pattern }) => pattern && new RegExp(...pattern).test(line));
  const alike = LNNKB.messages
    .map((message) => ({ message, text: simplified(message.text) }))
    .filter(() => wanted.length >= SHORTEST && /[ _]/.test(line))
    .filter(({ text }) => text.includes(wanted) || (text.length >= SHORTEST && wanted.includes(text)))
    .sort((a, b) => Math.abs(a.text.length - wanted.length) - Math.abs(b.text.length - wanted.length))
    .map(({ message }) => message);
  return [...new Set([...fitting.filter(({ broad }) => !broad), ...alike, ...fitting])];
}
