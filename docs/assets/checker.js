// The forms that put a model, a layer or a log to lnnkb in the browser. worker.js runs the command.
(() => {
  const forms = [...document.querySelectorAll("form[data-command]")];
  const MOST_BYTES = 256 << 20;
  const COLOURS = { 31: "bad", 32: "good", 33: "caution", 1: "bold", 2: "quiet" };
  let worker;
  let queue = Promise.resolve();

  function ask(job, onProgress) {
    worker ??= new Worker(new URL("assets/worker.js", SITE_ROOT), { type: "module" });
    return new Promise((resolve, reject) => {
      const fail = (cause) => {
        worker.terminate(); // the next question starts afresh
        worker = undefined;
        reject(new Error(cause));
      };
      worker.onerror = (event) => fail(event.message || "the engine could not be started");
      worker.onmessage = ({ data }) => (data.progress ? onProgress(data.progress) : data.failure ? fail(data.failure) : resolve(data));
      worker.postMessage(job, job.file ? [job.file.content] : []);
    });
  }

  // Terminal colours become classes. The text itself only ever becomes text nodes.
  function coloured(output) {
    let classes = [];
    return output.split(/\x1b\[([\d;]*)m/).flatMap((part, index) => {
      if (index % 2 === 0) return part ? [element("span", { className: classes.join(" ") }, part)] : [];
      classes = part === "0" ? [] : [...classes, COLOURS[part] ?? ""];
      return [];
    });
  }

  const words = (text) => text.trim().split(/\s+/).filter(Boolean);
  const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const JOBS = {
    async check({ model, options }) {
      const [file] = model.files;
      if (!file) throw new Error("choose an ONNX file first");
      if (file.size > MOST_BYTES) throw new Error("a model above 256 MiB is too large for a browser; use the command line");
      const name = file.name.replace(/^-/, "_");
      return { words: [name, ...words(options.value)], file: { name, content: await file.arrayBuffer() } };
    },
    async query({ call, shapes }) {
      const inputs = shapes.value.split(";").filter((shape) => shape.trim());
      return { words: [call.value.trim(), ...inputs.flatMap((shape) => ["--input", shape.trim()])], needsNumpy: true };
    },
    async triage({ log }) {
      return { words: ["--log", "pasted.log"], file: { name: "pasted.log", content: new TextEncoder().encode(log.value).buffer } };
    },
  };

  async function answer(form) {
    const [status, report] = [form.querySelector(".status"), form.querySelector(".report")];
    report.hidden = true;
    form.ariaBusy = "true";
    delete form.dataset.exit;
    try {
      const job = await JOBS[form.dataset.command](form.elements);
      const platform = form.elements.platform?.value;
      job.words = [form.dataset.command, ...job.words, ...(platform ? ["-p", platform] : []), "--toolchain", releaseChoice.value];
      const result = await ask(job, (text) => (status.textContent = text));
      status.replaceChildren(element("code", {}, ["lnnkb", ...job.words].map(quoted).join(" ")));
      report.replaceChildren(...coloured(result.output));
      report.hidden = false;
      form.dataset.exit = result.status;
    } catch (error) {
      status.replaceChildren(element("span", { className: "bad" }, `That did not work: ${error.message}.`));
    }
    form.ariaBusy = "false";
  }

  for (const form of forms) {
    form.elements.platform?.append(...Object.entries(LNNKB.platforms).map(([name, title]) => new Option(title, name)));
    form.append(element("p", { className: "status", ariaLive: "polite" }), element("pre", { className: "report", hidden: true }));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      queue = queue.then(() => answer(form));
    });
    const again = () => form.dataset.exit && form.requestSubmit();
    releaseChoice.addEventListener("change", again);
    form.elements.platform?.addEventListener("change", () => (form.elements.model?.files.length ? form.requestSubmit() : again()));
    form.hidden = false;
  }

  const model = document.querySelector("form[data-command] [name=model]");
  if (!model) return;
  model.addEventListener("change", () => model.form.requestSubmit());
  document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    model.files = event.dataTransfer.files;
    model.form.requestSubmit();
  });
})();
