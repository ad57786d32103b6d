// Puts the page of an exact name, topic or message above the theme's own results, which rank by words alone.
(() => {
  const input = document.querySelector(".md-search__input");
  const theirs = document.querySelector(".md-search-result__list");
  if (!input || !theirs) return;
  const MOST_MESSAGES = 3;
  const MOST_WORDS = 5;
  const ours = element("ol", { className: "md-search-result__list exact" });
  theirs.before(ours);

  // "Conv2d arcs" and "layer norm 3.0.7" are about a layer. A plain word of a sentence, such as "shape", is not.
  function namesAmongWords(written) {
    const words = written.split(/[\s,?\p{Script=Han}，？]+/u).filter(Boolean);
    const rest = words.filter((word) => ![...LNNKB.chips, ...LNNKB.releases, "on"].includes(word.toLowerCase()));
    const joined = placeOfName(rest.join(""));
    if (joined || words.length > MOST_WORDS) return joined ? [joined] : [];
    const isAboutChip = rest.length < words.length || /\p{Script=Han}/u.test(written);
    return rest.filter((word) => isAboutChip || /.[A-Z\d.]/.test(word)).map(placeOfName).filter(Boolean);
  }

  // Each is a title, a sentence and an address.
  function results(written) {
    const release = written.split(/\s+/).find((word) => LNNKB.releases.includes(word));
    const layer = ([title, address]) => [title, say("Whether it deploys, on which chips, and within which limits"), address + (release ? `?release=${release}` : "")];
    const plain = written.normalize("NFKC").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
    const families = LNNKB.families.filter(([, , names]) => names.includes(plain)).map(([title, address]) => [title, say("A family of networks that lnnkb can size for your chip"), address]);
    const named = placeOfName(written);
    if (named || families.length) return [...(named ? [layer(named)] : []), ...families];
    const messages = placesOfMessage(written).slice(0, MOST_MESSAGES).map(({ text, means, rules, address }) => [
      text,
      means ? means[IN_CHINESE ? "zh" : "en"] : say("One of: {rules}", { rules: rules.join(", ") }),
      address,
    ]);
    if (messages.length) return messages;
    const topics = LNNKB.topics.filter(([, , words]) => new RegExp(words, "i").test(written.trim()));
    const latin = namesAmongWords(written);
    const isLog = /(Error|failed|ret)\b ?[:=]|Traceback|MemType/.test(written);
    return [
      ...(isLog ? [[say("Explain a log"), say("One line is not enough here. Paste the whole log."), "check/#an-error"]] : []),
      ...(latin.length ? latin : placesOfChineseWord(written)).map(layer),
      ...topics.map(([title, address]) => [say(title), say("See only what differs, in PyTorch's terms"), address]),
    ];
  }

  function show() {
    const chinese = IN_CHINESE || /\p{Script=Han}/u.test(input.value);
    const items = results(input.value).map(([title, detail, address]) => {
      const article = element("article", { className: "md-search-result__article md-typeset" }, element("h1", {}, title), detail);
      return element("li", { className: "md-search-result__item" }, linkTo(address, article, { className: "md-search-result__link", chinese }));
    });
    ours.replaceChildren(...items);
  }

  input.addEventListener("input", show);
  input.addEventListener("focus", show);
  input.form.addEventListener("reset", () => ours.replaceChildren());
  const onEnter = (event) => {
    // An input method's own Enter ends a word, and not the search.
    const first = event.key === "Enter" && !event.isComposing && event.target === input && ours.querySelector("a");
    if (!first) return;
    event.preventDefault();
    event.stopPropagation();
    first.click();
  };
  window.addEventListener("keydown", onEnter, { capture: true });

  // The theme's index holds both languages.
  const markEnglish = () => {
    for (const link of theirs.querySelectorAll("a")) if (!link.href.startsWith(CHINESE_ROOT)) link.hreflang = "en";
  };
  if (IN_CHINESE) new MutationObserver(markEnglish).observe(theirs, { childList: true });
})();
