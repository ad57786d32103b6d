// Runs lnnkb's own command line under Pyodide. Everything that it loads comes from this site, and it sends nothing.
const ENGINE = new URL("engine/", import.meta.url);
const PACKAGES = "/packages";
let started;

// Pyodide waits for ever if one of its own downloads fails, so every download is watched here.
const download = self.fetch;
const downloadFailed = new Promise((_, reject) => {
  self.fetch = async (address, options) => {
    try {
      const response = await download(address, options);
      if (!response.ok) throw new Error(`status ${response.status}`);
      return new Response(await response.arrayBuffer(), { headers: response.headers });
    } catch (error) {
      reject(new Error(`${String(address).split("/").pop()} could not be loaded (${error.message})`));
      return new Promise(() => {}); // the page ends this worker
    }
  };
});

async function start() {
  postMessage({ progress: "loading" });
  const archives = Promise.all(["lnnkb", "numpy", "onnx"].map(async (name) => (await fetch(new URL(`${name}.zip`, ENGINE))).arrayBuffer()));
  const { loadPyodide } = await import(new URL("pyodide.mjs", ENGINE));
  const python = await loadPyodide({ indexURL: ENGINE.href, env: { PYTHONPATH: PACKAGES } });
  for (const archive of await archives) python.unpackArchive(archive, "zip", { extractDir: PACKAGES });
  python.runPython("import importlib; importlib.invalidate_caches()");
  return python;
}

onmessage = async ({ data: { words, files, language } }) => {
  try {
    const python = await Promise.race([(started ??= start()), downloadFailed]);
    postMessage({ progress: "judging" });
    postMessage(JSON.parse(python.pyimport("in_browser").run(python.toPy(words), python.toPy(files), language)));
  } catch (error) {
    const lines = String(error.message ?? error).trim().split("\n");
    postMessage({ failure: lines.findLast((line) => /^\w+Error: /.test(line)) ?? lines.at(-1) });
  }
};
