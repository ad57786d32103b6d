// The switch between English and Chinese, which keeps the page. The navigation shows one language at a time.
(() => {
  const here = location.pathname.slice((IN_CHINESE ? CHINESE_ROOT : SITE_ROOT).pathname.length).replace(/index\.html$/, "");
  const hasTwin = LNNKB.translated.includes(decodeURIComponent(here));
  const [label, lang, root] = IN_CHINESE ? ["English", "en", SITE_ROOT] : ["中文", "zh", CHINESE_ROOT];
  const link = element("a", { className: "language-switch", lang, title: hasTwin ? "" : "本页只有英文；前往中文首页" }, label);
  // The page's scripts keep the reader's choices in the address, so it is read again before each use.
  const aim = () => (link.href = hasTwin ? new URL(here, root) + location.search + location.hash : root);
  for (const event of ["pointerdown", "focus", "click"]) link.addEventListener(event, aim);
  aim();
  document.querySelector(".release-choice")?.after(link);

  for (const item of document.querySelectorAll(".md-tabs__item, .md-nav--primary > .md-nav__list > .md-nav__item")) {
    if (item.querySelector("a[href]").href.startsWith(CHINESE_ROOT) !== IN_CHINESE) item.remove();
  }
  for (const step of document.querySelectorAll(".md-footer__link")) {
    if (step.href.startsWith(CHINESE_ROOT) !== IN_CHINESE) step.remove();
  }
  if (IN_CHINESE) for (const logo of document.querySelectorAll("a.md-logo")) logo.href = CHINESE_ROOT;
})();
