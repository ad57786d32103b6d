// The forms that put models, a layer or a log to lnnkb in the browser. worker.js runs the command.
(() => {
  const forms = [...document.querySelectorAll("form[data-command]")];
  const MOST_BYTES = 256 << 20;
  const language = IN_CHINESE ? "zh" : "en";
  const isModel = (file) => /\.(onnx|onnxtxt|onnxtext|onnxjson|textproto|txtpb|prototxt|pbtxt)$/i.test(file.name);
  let worker;
  let queue = Promise.resolve();
  let chosen = [];

  function ask(job, onProgress) {
    worker ??= new Worker(new URL("assets/worker.js", SITE_ROOT), { type: "module" });
    return new Promise((resolve, reject) => {
      const fail = (cause) => {
        worker.terminate(); // the next question starts afresh
        worker = undefined;
        reject(new Error(cause));
      };
      worker.onerror = (event) => fail(event.message || say("the engine could not be started"));
      worker.onmessage = ({ data }) => (data.progress ? onProgress(data.progress) : data.failure ? fail(data.failure) : resolve(data));
      worker.postMessage({ ...job, language }, Object.values(job.files));
    });
  }

  async function contentOf(file) {
    try {
      return await file.arrayBuffer();
    } catch {
      throw new Error(say("{name} has changed or is gone; choose it again", { name: file.name }));
    }
  }

  const words = (text) => text.normalize("NFKC").trim().split(/\s+/).filter(Boolean);
  const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const JOBS = {
    async check(form) {
      if (!chosen.length) throw new Error(say("choose an ONNX file first"));
      if (chosen.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) throw new Error(say("more than 256 MiB is too much for a browser; use the command line"));
      // The other files are weights. Without any model, lnnkb says what the files are instead.
      const models = chosen.some(isModel) ? chosen.filter(isModel) : chosen;
      const nameOf = (file) => (models.includes(file) ? file.name.replace(/^-/, "_") : file.name);
      const sizes = [...form.querySelectorAll(".sizes input")].filter((field) => field.value.trim());
      const shapes = sizes.flatMap((field) => ["--input-shape", `${field.dataset.input}=${field.value.trim()}`]);
      return {
        words: [...models.map(nameOf), ...shapes, ...words(form.elements.options.value)],
        output: ["--format", "html", "--language", language],
        files: Object.fromEntries(await Promise.all(chosen.map(async (file) => [nameOf(file), await contentOf(file)]))),
      };
    },
    async query({ elements: { call, shapes } }) {
      const inputs = shapes.value.split(/[;；]/).filter((shape) => shape.trim());
      return { words: [call.value.trim(), ...inputs.flatMap((shape) => ["--input", shape.trim()])] };
    },
    async triage({ elements: { log } }) {
      return { words: ["--log", "pasted.log"], files: { "pasted.log": new TextEncoder().encode(log.value).buffer } };
    },
  };

  function askForSizes(form, inputs) {
    const place = form.querySelector(".sizes");
    if (!place || place.children.length) return;
    for (const [name, stated] of Object.entries(inputs)) {
      const field = element("input", { placeholder: stated || "1,3,32,32", spellcheck: false });
      field.dataset.input = name;
      place.append(element("label", {}, say("Size of {name}", { name }), field));
    }
  }

  // `isLatest` tells whether the reader has asked nothing newer of this form.
  async function answer(form, isLatest) {
    const [status, report] = [form.querySelector(".status"), form.querySelector(".report")];
    const progress = { loading: say("Loading Python and lnnkb, about 20 MB. This happens once."), judging: say("Judging.") };
    if (!isLatest()) return;
    try {
      const { words: own, output = [], files = {} } = await JOBS[form.dataset.command](form);
      const platform = form.elements.platform?.value;
      const command = [form.dataset.command, ...own, ...(platform ? ["-p", platform] : []), "--toolchain", releaseChoice.value];
      const result = await ask({ words: [...command, ...output], files }, (step) => (status.textContent = progress[step]));
      if (!isLatest()) return;
      askForSizes(form, result.inputs);
      status.replaceChildren(element("code", {}, ["lnnkb", ...command].map(quoted).join(" ")));
      report.replaceChildren(...(result.page ? pageReport(result.page, own[0]) : textReport(result.output, result.pages)));
      form.dataset.exit = result.status;
      const { top } = status.getBoundingClientRect();
      if (top < 0.1 * innerHeight || top > 0.6 * innerHeight) status.scrollIntoView();
    } catch (error) {
      if (!isLatest()) return;
      const again = element("button", { className: "md-button" }, say("Try again"));
      status.replaceChildren(element("span", { className: "bad" }, say("That did not work: {cause}.", { cause: error.message })), " ", again);
    }
    form.ariaBusy = "false";
  }

  for (const form of forms) {
    let asked = 0;
    form.append(element("p", { className: "status", ariaLive: "polite" }), element("div", { className: "report" }));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const mine = ++asked;
      form.querySelector(".report").replaceChildren();
      form.ariaBusy = "true";
      delete form.dataset.exit;
      queue = queue.then(() => answer(form, () => mine === asked));
    });
    for (const choice of [releaseChoice, form.elements.platform]) choice?.addEventListener("change", () => asked && form.requestSubmit());
    form.hidden = false;
  }

  // A link from a comparison holds a whole question.
  const question = new URLSearchParams(location.search);
  const layerForm = document.querySelector("form[data-command=query]");
  if (layerForm && question.has("call")) {
    for (const name of ["call", "shapes", "platform"]) layerForm.elements[name].value = question.get(name) ?? "";
    layerForm.requestSubmit();
  }

  const picker = document.querySelector("form[data-command] [name=model]");
  if (!picker) return;
  function choose(files) {
    const { form } = picker;
    // After an unusable model, files that are no models are the weights that it lacked.
    const completes = form.dataset.exit === "2" && chosen.some(isModel) && !files.some(isModel);
    chosen = [...chosen.filter(({ name }) => completes && !files.some((file) => file.name === name)), ...files];
    picker.value = ""; // or the same name would not count as a new choice
    form.elements.chosen.textContent = chosen.map(({ name }) => name).join(", ");
    form.querySelector(".sizes").replaceChildren();
    form.requestSubmit();
  }
  picker.addEventListener("change", () => picker.files.length && choose([...picker.files]));
  document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    choose([...event.dataTransfer.files]);
  });
})();
