// Filters the support matrix by name, platform and path kind, and keeps the choice in the address.
(() => {
  const form = document.querySelector(".matrix-filter");
  const table = document.querySelector(".matrix table");
  if (!form || !table) return;

  const platforms = [...table.tHead.rows[0].cells].map((cell) => cell.textContent.trim());
  const rows = [...table.tBodies[0].rows];
  const fields = ["name", "platform", "kind"].map((name) => form.elements.namedItem(name));
  const simplified = (name) => name.toLowerCase().replace(/^torch\./, "").replace(/[_()]/g, "");

  function apply() {
    const [name, platform, kind] = fields.map((field) => field.value.trim());
    const wanted = name.split(/[\s,]+/).filter(Boolean).map(simplified);
    const shown = (column) => column === 0 || !platform || platforms[column] === platform;
    const hasKind = (cell) => shown(cell.cellIndex) && cell.querySelector(`[data-kinds~="${kind}"]`);
    for (const row of rows) {
      const names = simplified(row.cells[0].textContent);
      const named = !wanted.length || wanted.some((word) => names.includes(word));
      row.hidden = !named || (kind !== "" && ![...row.cells].some(hasKind));
    }
    for (const row of table.rows) {
      for (const cell of row.cells) cell.hidden = !shown(cell.cellIndex);
    }
    const count = rows.filter((row) => !row.hidden).length;
    form.querySelector("output").textContent = count
      ? `${count} of ${rows.length} operators`
      : "No operator matches. A name without a record is not supported.";
  }

  const asked = new URLSearchParams(location.search);
  for (const field of fields) {
    field.value = asked.get(field.name) ?? "";
    if (field.selectedIndex === -1) field.value = "";
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const chosen = fields.filter((field) => field.value).map((field) => [field.name, field.value]);
    history.replaceState(null, "", chosen.length ? `?${new URLSearchParams(chosen)}` : location.pathname);
    apply();
  });
  form.hidden = false;
  apply();
})();
