// Filters the support matrix by name, platform and path kind, and keeps the choice in the address.
(() => {
  const form = document.querySelector(".matrix-filter");
  if (!form) return;
  const tables = [...document.querySelectorAll(".matrix table")];
  const rows = tables.flatMap((table) => [...table.tBodies[0].rows]);
  const platforms = ["", ...LNNKB.platforms];
  const fields = ["name", "platform", "kind"].map((name) => form.elements.namedItem(name));

  // A name as PyTorch writes it picks its own row, as it does on the command line. A word also picks those that hold it.
  function nameTest(written) {
    const words = written.includes("(") ? [written] : written.split(/[\s,，]+/).filter(Boolean);
    const tests = words.map((word) => {
      const places = [placeOfName(word), ...placesOfChineseWord(word)].filter(Boolean);
      const isOwn = (link) => places.some(([title, address]) => link.textContent === title && link.href.includes(address));
      const isWhole = places.length && /[.(]/.test(word);
      return (row) => isOwn(row.querySelector("a")) || (!isWhole && row.cells[0].textContent.toLowerCase().includes(word.toLowerCase()));
    });
    return (row) => !tests.length || tests.some((test) => test(row));
  }

  function apply() {
    const [name, platform, kind] = fields.map((field) => field.value.trim());
    const isNamed = nameTest(name);
    const shown = (cell) => cell.cellIndex === 0 || !platform || platforms[cell.cellIndex] === platform;
    const hasKind = (cell) => shown(cell) && [...cell.querySelectorAll(`[data-kinds~="${kind}"]`)].some((it) => !it.parentElement.matches("span[hidden]"));
    for (const row of rows) row.hidden = !isNamed(row) || (kind !== "" && ![...row.cells].some(hasKind));
    for (const table of tables) {
      for (const cell of table.querySelectorAll("th, td")) cell.hidden = !shown(cell);
      table.closest(".matrix").hidden = [...table.tBodies[0].rows].every((row) => row.hidden);
    }
    const count = rows.filter((row) => !row.hidden).length;
    form.querySelector("output").textContent = count ? say("{count} of {all} rows", { count, all: rows.length }) : say("Nothing matches. A name without a record is unknown.");
  }

  const asked = new URLSearchParams(location.search);
  for (const field of fields) {
    field.value = asked.get(field.name) ?? "";
    if (field.selectedIndex === -1) field.value = "";
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    keepInAddress(Object.fromEntries(fields.map((field) => [field.name, field.value])));
    apply();
  });
  releaseChoice.addEventListener("change", apply);
  form.hidden = false;
  apply();
})();
