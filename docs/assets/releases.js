// The reader's release of Thinker. It stands in the address, and is remembered from page to page.
const releaseChoice = (() => {
  const KEY = "lnnkb-release";
  const select = element("select", { name: "release", ariaLabel: "Thinker" }, ...LNNKB.releases.toReversed().map((release) => new Option(release)));
  const remembered = (value) => {
    try {
      return value ? localStorage.setItem(KEY, value) : localStorage.getItem(KEY);
    } catch {
      return null; // storage is switched off; the address still holds the choice
    }
  };

  function show() {
    const holds = (list) => list.split(" ").includes(select.value);
    for (const part of document.querySelectorAll("[data-releases]")) part.hidden = !holds(part.dataset.releases);
    for (const label of document.querySelectorAll(".chosen-release")) label.textContent = select.value;
    for (const entry of document.querySelectorAll(".md-nav--secondary a[href*='#']")) {
      entry.parentElement.hidden = Boolean(document.getElementById(decodeURIComponent(entry.hash.slice(1)))?.closest("[data-releases][hidden]"));
    }
    for (const mark of document.querySelectorAll("[data-marks]")) {
      mark.closest("tr").classList.toggle("chosen", holds(mark.dataset.marks));
    }
  }

  function keep() {
    remembered(select.value);
    keepInAddress({ release: select.value });
  }

  const chosen = [new URLSearchParams(location.search).get("release"), remembered()].find((it) => LNNKB.releases.includes(it));
  select.value = chosen ?? LNNKB.release;
  if (chosen) keep();
  select.addEventListener("change", () => (keep(), show()));
  document.querySelector(".md-header__title")?.after(element("label", { className: "release-choice" }, element("span", {}, "Thinker "), select));
  show();
  return select;
})();
