// Puts the page of an exact name or message above the theme's own results, which rank by words alone.
(() => {
  const input = document.querySelector(".md-search__input");
  const theirs = document.querySelector(".md-search-result__list");
  if (!input || !theirs) return;
  const MOST_MESSAGES = 3;
  const ours = element("ol", { className: "md-search-result__list exact" });
  theirs.before(ours);

  function item(title, detail, address) {
    const article = element("article", { className: "md-search-result__article md-typeset" }, element("h1", {}, title), detail);
    const link = element("a", { className: "md-search-result__link", href: new URL(address, SITE_ROOT) }, article);
    return element("li", { className: "md-search-result__item" }, link);
  }

  function show() {
    const place = placeOfName(input.value);
    const messages = place ? [] : placesOfMessage(input.value).slice(0, MOST_MESSAGES);
    ours.replaceChildren(
      ...(place ? [item(place[0], "Whether it deploys, on which chips, and within which limits", place[1])] : []),
      ...messages.map((message) => item(...message)),
    );
  }

  input.addEventListener("input", show);
  input.addEventListener("focus", show);
  input.form.addEventListener("reset", () => ours.replaceChildren());
  const onEnter = (event) => {
    const first = event.key === "Enter" && event.target === input && ours.querySelector("a");
    if (!first) return;
    event.preventDefault();
    event.stopPropagation();
    first.click();
  };
  window.addEventListener("keydown", onEnter, { capture: true });
})();
