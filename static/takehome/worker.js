// Runs the app under Pyodide, away from the page's thread. The first message brings the parts, and the rest are requests.

const START = `
from pathlib import Path
import numpy
progress(0.5)
import flask
progress(0.7)
from webapp.takehome.limits import lower_the_apps_limits
lower_the_apps_limits()
from webapp.takehome.adapter import Adapter
from webapp.web.lab import DATABASE
folder = Path("/work")
folder.mkdir()
(folder / "cookie-secret").write_text(pack_id)  # names the outbox, which must outlive a reload
(folder / DATABASE).write_bytes(work.to_bytes())
adapter = Adapter(folder)
adapter.take()
progress(0.88)

def answer(request):
    if request.file:
        adapter.put(request.file.to_bytes())
    return [*adapter.respond(request.method, request.url, dict(request.headers.to_py()), request.body.to_bytes()), adapter.take()]

answer
`;

const progress = (done) => postMessage({ done });

// Python would compile each module twice if it imported from a zip, so the files of these uncompressed ones are laid out.
function layOut(files, zip) {
  const header = new DataView(zip.buffer, zip.byteOffset);
  for (let at = 0; header.getUint32(at, true) === 0x04034b50; ) {
    const start = at + 30 + header.getUint16(at + 26, true);
    const path = `/lab/${new TextDecoder().decode(zip.subarray(at + 30, start))}`;
    at = start + header.getUint32(at + 18, true);
    files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    files.writeFile(path, zip.subarray(start, at), { canOwn: true });
  }
}

async function start({ parts, work, id }) {
  const text = (name) => new TextDecoder().decode(parts[name]);
  // WebKit lets this worker import no blob.
  const load = (name) => import(`data:text/javascript;charset=utf-8,${encodeURIComponent(`${text(name)}\n//# sourceURL=${name}`)}`);
  // Pyodide fetches its WebAssembly, and a zip of the standard library, which it here does without.
  self.fetch = async (url) => new Response(parts[String(url).split("/").pop()], { headers: { "Content-Type": "application/wasm" } });
  const python = await (await load("pyodide.mjs")).loadPyodide({
    indexURL: "https://ratings-lab.invalid/",
    lockFileContents: text("lock.json"),
    createPyodideModule: (await load("pyodide.asm.mjs")).default,
    env: { PYTHONPATH: "/lab", PYTHONDONTWRITEBYTECODE: "1" },
    fsInit: async (files) => ["libraries.zip", "app.zip"].forEach((name) => layOut(files, parts[name])),
  });
  progress(0.35);
  for (const [name, value] of Object.entries({ progress, work, pack_id: id })) python.globals.set(name, value);
  return python.runPython(START);
}

let answer;

onmessage = async ({ data }) => {
  try {
    if (!answer) return postMessage({ reply: Boolean((answer = await start(data))) });
    const reply = answer(data);
    postMessage({ reply: reply.toJs() });
    reply.destroy();
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
