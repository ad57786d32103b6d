// Runs lnnkb's own command line under Pyodide. Everything that it loads comes from this site, and it sends nothing.
const ENGINE = new URL("engine/", import.meta.url);
const PACKAGES = "/packages";
const progress = (text) => postMessage({ progress: text });
let started, withNumpy;

async function unpack(python, file) {
  const response = await fetch(new URL(file, ENGINE));
  if (!response.ok) throw new Error(`${file} could not be loaded (status ${response.status})`);
  python.unpackArchive(await response.arrayBuffer(), "zip", { extractDir: PACKAGES });
  python.runPython("import importlib; importlib.invalidate_caches()");
}

async function start() {
  progress("Loading Python, about 14 MB. This happens once.");
  const { loadPyodide } = await import(new URL("pyodide.mjs", ENGINE));
  const python = await loadPyodide({ indexURL: ENGINE.href, env: { PYTHONPATH: PACKAGES } });
  progress("Loading lnnkb and its records.");
  await unpack(python, "lnnkb.zip");
  return python;
}

onmessage = async ({ data: { words, file, needsNumpy } }) => {
  let python;
  try {
    python = await (started ??= start());
    if (needsNumpy) {
      progress("Loading numpy, which tries the repairs.");
      await (withNumpy ??= unpack(python, "numpy.zip"));
    }
    progress("Judging.");
    if (file) python.FS.writeFile(file.name, new Uint8Array(file.content));
    const [status, output] = python.pyimport("in_browser").run(python.toPy(words)).toJs();
    postMessage({ status, output });
  } catch (error) {
    const lines = String(error.message ?? error).trim().split("\n");
    postMessage({ failure: lines.findLast((line) => /^\w+Error: /.test(line)) ?? lines.at(-1) });
  } finally {
    if (file && python?.FS.analyzePath(file.name).exists) python.FS.unlink(file.name);
  }
};
