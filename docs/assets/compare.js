// Shows what differs between two releases on one chip, or two chips with one release. The data is generated.
(async () => {
  const form = document.querySelector("form[data-compares]");
  if (!form) return;
  const output = document.querySelector(".comparison");
  const fields = [...form.elements];
  const RANKS = { works: 3, unknown: 3, "after-fix": 2, fails: 0, blocked: 0 };
  const rank = ([fate, words]) => RANKS[fate] - words.includes("--approximate");
  const bytes = (size) => say("{size} bytes", { size: size.toLocaleString("en") });
  const small = (...content) => element("small", {}, ...content);
  let data;
  try {
    data = await (await fetch("../compared.json")).json();
  } catch {
    return output.append(say("The comparison could not be loaded. Reload the page."));
  }

  // Each row that both sides have a value for and that differs. A rule that one side lacks differs too.
  function differences(keys) {
    const rows = data.rows.map(([kind, owner, address, label, shapes], index) => {
      const sides = keys.map((key) => data.values[data.targets[key][index]] ?? (kind === "rule" ? [] : null));
      return { kind, owner, address, label, shapes, sides };
    });
    return rows.filter(({ sides: [a, b] }) => a && b && JSON.stringify(a) !== JSON.stringify(b));
  }

  function subject({ kind, owner, address, label, shapes }, key) {
    if (kind === "rule") return [address ? linkTo(address, owner) : owner];
    if (kind === "memory") return [label];
    if (kind === "limit") return [linkTo(address, owner), element("br"), element("code", {}, label)];
    const [release, platform] = key.split("/");
    const question = new URLSearchParams({ call: label, shapes, platform, release });
    const shown = shapes.replaceAll(",", "×").replaceAll(";", ", ");
    return [linkTo(`check/?${question}#a-layer`, element("code", {}, label)), element("br"), small(say("on {shapes}", { shapes: shown }))];
  }

  function cell({ kind, sides }, side) {
    if (kind !== "call") {
      const own = sides[side].filter((phrase) => !sides[1 - side].includes(phrase));
      const lack = small(kind === "rule" ? say("no such rule") : say("no such limit"));
      return own.length ? own.map((phrase) => element("div", {}, phrase)) : [lack];
    }
    const [fate, words, size, cause] = sides[side];
    const details = [size !== null && sides[1 - side][2] !== size && bytes(size), cause].filter(Boolean);
    return [element("span", { className: `fate ${fate}` }, words), ...details.map((it) => element("div", {}, small(it)))];
  }

  function table(rows, keys, names) {
    const line = (tag, cells) => element("tr", {}, ...cells.map((content) => element(tag, {}, ...content)));
    const body = rows.map((row) => line("td", [subject(row, keys[1]), cell(row, 0), cell(row, 1)]));
    const head = element("thead", {}, line("th", [[], ...names.map((name) => [name])]));
    return element("div", { className: "md-typeset__table" }, element("table", {}, head, element("tbody", {}, ...body)));
  }

  function effect({ kind, sides: [was, now] }) {
    if (kind !== "call") return kind;
    if (rank(now) < rank(was)) return "stops";
    if (rank(now) > rank(was)) return now[0] === "unknown" ? "lifted" : "starts";
    if (rank(now) < RANKS.works) return "";
    if (was[2] !== null && now[2] !== null && was[2] !== now[2]) return now[2] > was[2] ? "more" : "less";
    return was[0] === now[0] ? "" : "proof";
  }

  function releases({ from, to, chip }) {
    const keys = [`${from}/${chip}`, `${to}/${chip}`];
    const rows = differences(keys);
    const open = { stops: say("Stops working"), starts: say("Starts working"), more: say("Needs more memory"), lifted: say("No longer known to fail"), limit: say("Limits that change"), memory: say("Memory") };
    const folded = { less: say("Needs less memory"), proof: say("Proven with only one of the two"), rule: say("Rule by rule") };
    const parts = Object.entries({ ...open, ...folded })
      .map(([name, title]) => ({ name, title, found: rows.filter((row) => effect(row) === name) }))
      .filter(({ found }) => found.length);
    const counts = parts.filter(({ name }) => name in open).map(({ name, title, found }) => element("li", {}, element("a", { href: `#${name}` }, title), ` (${found.length})`));
    const sections = parts.map(({ name, title, found }) =>
      name in open
        ? element("section", { id: name }, element("h2", {}, title), table(found, keys, [from, to]))
        : element("details", { id: name, className: "evidence" }, element("summary", {}, `${title} (${found.length})`), table(found, keys, [from, to])),
    );
    return [...onlyRead([from, to]), ...(parts.length ? [element("ul", {}, ...counts), ...sections] : [nothing()])];
  }

  function chips({ a, b }) {
    const keys = [a, b].map((chip) => `${releaseChoice.value}/${chip}`);
    const differs = ({ kind, sides: [one, other] }) => kind !== "call" || rank(one) !== rank(other) || (one[0] !== other[0] && rank(one) > 0);
    const rows = differences(keys).filter((row) => row.kind !== "rule" && differs(row));
    const sections = [...new Set(rows.map(({ owner }) => owner))].map((owner) => {
      const own = rows.filter((row) => row.owner === owner);
      return element("section", {}, element("h2", {}, owner ? linkTo(own[0].address, owner) : say("Memory")), table(own, keys, [a, b]));
    });
    return [...onlyRead([releaseChoice.value]), ...(sections.length ? sections : [nothing()])];
  }

  const nothing = () => element("p", {}, say("Nothing that is recorded differs."));
  const onlyRead = (names) =>
    [...new Set(names)]
      .filter((release) => !data.measured.includes(release))
      .map((release) => element("p", { className: "caution" }, say("Thinker {release} was read from source and not run, so nothing is proven to work with it.", { release })));

  function show() {
    const chosen = Object.fromEntries(fields.map((field) => [field.name, field.value]));
    output.replaceChildren(...{ releases, chips }[form.dataset.compares](chosen));
    return chosen;
  }

  const asked = new URLSearchParams(location.search);
  const from = releaseChoice.value === LNNKB.release ? LNNKB.releases[0] : releaseChoice.value;
  const usual = { from, to: LNNKB.release, b: LNNKB.platforms.at(-1) };
  for (const field of fields) {
    const values = [...field.options].map((option) => option.value);
    field.value = [asked.get(field.name), usual[field.name], values[0]].find((value) => values.includes(value));
  }
  form.addEventListener("change", () => keepInAddress(show()));
  releaseChoice.addEventListener("change", show);
  form.hidden = false;
  show();
})();
