// Shows what lnnkb printed in the browser: its HTML page, or the text of a terminal. Rules become links.
function pageReport(html, name) {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const rule of page.querySelectorAll("[data-page]")) rule.replaceChildren(linkTo(rule.dataset.page, rule.textContent));
  // What the command line asks for with an option, this page asks for with a field.
  for (const line of page.querySelectorAll(".verdict.error, li > .error")) {
    if (line.textContent.includes("pass -p")) line.textContent = say("This model names no chip. Choose one above.");
  }
  for (const line of page.querySelectorAll("dd, li")) {
    line.innerHTML = line.innerHTML.replace(/(Pass )?--input-shape NAME=1,3,32,32.*/, say("To judge one size, fill it in above."));
  }

  // A shadow root keeps the two style sheets apart. The theme's rem is larger than the page's.
  const styles = page.querySelector("style").textContent.replace(/([\d.]+)rem/g, (_, size) => `${size * 16}px`);
  const host = element("div", { className: "page" });
  const root = host.attachShadow({ mode: "open" });
  root.append(element("style", {}, `${styles} a[hreflang]::after { content: var(--english-mark); font-size: 0.7em; vertical-align: super; }`), ...page.body.children);
  root.addEventListener("click", (event) => {
    const anchor = event.target.closest("a[href^='#']");
    if (anchor) event.preventDefault(), root.querySelector(anchor.hash).scrollIntoView();
  });
  const href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  return [host, element("a", { href, download: `${name}.html` }, say("Save this report"))];
}

// Terminal colours become classes. The text itself only ever becomes text nodes.
function textReport(output, pages) {
  const COLOURS = { 31: "bad", 32: "good", 33: "caution", 1: "bold", 2: "quiet" };
  const linked = (text) => text.split(/([\w.]+\/[a-z][\w-]*)/).map((part) => (Object.hasOwn(pages, part) ? linkTo(pages[part], part) : part));
  let classes = [];
  const parts = output.split(/\x1b\[([\d;]*)m/).flatMap((part, index) => {
    if (index % 2 === 0) return part ? [element("span", { className: classes.join(" ") }, ...linked(part))] : [];
    classes = part === "0" ? [] : [...classes, COLOURS[part] ?? ""];
    return [];
  });
  return [element("pre", {}, ...parts)];
}
