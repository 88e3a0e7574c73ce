// The Data page: uploads in slices, and the forms of polardash/web/manage.
(() => {
  const SLICE = 16 << 20;
  const POLL_MS = 300;
  const draft = () => document.querySelector("polardash-draft");
  const open = (page, dataset) => polardash.go(dataset ? `${page}?${new URLSearchParams({ dataset })}` : page);
  const queue = [];
  let upload = null;
  let problems = [];
  let poll;
  let turn = 0;

  async function call(route, options) {
    const response = await fetch(`manage/${route}`, options);
    const answer = await response.json().catch(() => ({ problem: `The server answered ${response.status}.` }));
    if (!response.ok) throw new Error(answer.problem);
    return answer;
  }
  const post = (route, fields = {}) => call(route, { method: "POST", body: new URLSearchParams(fields) });

  async function refresh() {
    clearTimeout(poll);
    if (!draft()) return;
    if (upload) return showUpload();
    const mine = ++turn;
    const answer = await post("draft", { dataset: draft().dataset.dataset }).catch((error) => ({ html: "", error }));
    if (mine !== turn || upload || !draft()) return;
    if (answer.state === "done") {
      await post("dismiss");
      return open("overview", answer.dataset);
    }
    if (draft().shown !== answer.html) {
      const focused = document.activeElement.id;
      draft().innerHTML = draft().shown = answer.html;
      document.getElementById(focused)?.focus();
    }
    for (const text of [...problems.splice(0), ...(answer.error ? [answer.error.message] : [])]) {
      draft().prepend(Object.assign(document.createElement("p"), { className: "card problem", role: "alert", textContent: text }));
      draft().shown = null;
    }
    if (["reading", "analysing"].includes(answer.state)) poll = setTimeout(refresh, POLL_MS);
  }

  function showUpload() {
    if (!draft()) return;
    if (!draft().querySelector("#cancel-upload")) {
      draft().innerHTML = draft().shown =
        '<div class="row card" role="status"><span></span><progress aria-label="Upload"></progress><button class="button" id="cancel-upload">Cancel</button></div>';
    }
    draft().querySelector("span").textContent = `Uploading ${upload.name}…`;
    Object.assign(draft().querySelector("progress"), { max: upload.total || 1, value: upload.sent });
  }

  async function send({ name, file }) {
    const { signal } = upload.stop;
    const before = upload.sent;
    let { key, received } = await post("announce", { name, size: file.size, modified: file.lastModified });
    upload.keys.push(key);
    while (received < file.size) {
      Object.assign(upload, { name, sent: before + received });
      showUpload();
      const body = file.slice(received, received + SLICE);
      ({ received } = await call(`upload/${key}?offset=${received}`, { method: "PUT", body, signal }));
    }
    upload.sent = before + file.size;
  }

  async function take(files) {
    const visible = files.filter(({ name }) => !/(^|\/)\./.test(name));
    const size = visible.reduce((sum, { file }) => sum + file.size, 0);
    queue.push(...visible);
    if (upload) return void (upload.total += size);
    upload = { name: "", sent: 0, total: size, keys: [], stop: new AbortController() };
    const { signal } = upload.stop;
    if (!draft()) open("data", new URLSearchParams(location.search).get("dataset"));
    while (queue.length && !signal.aborted) {
      await send(queue.shift()).catch((error) => signal.aborted || problems.push(error.message));
    }
    if (signal.aborted) await post("discard", { keys: upload.keys.join(" ") }).catch(() => {});
    queue.length = 0;
    upload = null;
    refresh();
  }

  async function filesIn(entry) {
    if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await new Promise(entry.file.bind(entry)) }];
    const reader = entry.createReader();
    const found = [];
    for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length; ) found.push(...some);
    return (await Promise.all(found.map(filesIn))).flat();
  }

  const named = (files) => [...files].map((file) => ({ name: file.webkitRelativePath || file.name, file }));
  const holdsFiles = (event) => event.dataTransfer?.types.includes("Files");
  const highlight = (on) => document.querySelector(".dropzone")?.classList.toggle("over", on);

  document.addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    highlight(true);
  });
  document.addEventListener("dragleave", () => highlight(false));
  document.addEventListener("drop", async (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    highlight(false);
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    take(entries.length ? (await Promise.all(entries.map(filesIn))).flat() : named(event.dataTransfer.files));
  });
  document.addEventListener("change", async ({ target }) => {
    if (!target.closest(".manage")) return;
    if (target.type === "file") {
      take(named(target.files));
      target.value = "";
    } else if ("keys" in target.dataset) {
      await post("choose", { keys: target.dataset.keys, name: target.name, value: target.value });
      if (target.tagName === "SELECT") refresh();
    }
  });
  document.addEventListener("click", ({ target }) => {
    if (target.id === "cancel-upload") upload?.stop.abort();
    if (target.id === "ask-remove") document.getElementById("confirm-remove").showModal();
    if (target.id === "keep-data") target.closest("dialog").close();
  });
  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.closest(".manage")) return;
    event.preventDefault();
    try {
      // A field is named "dataset", which hides the form's own.
      const answer = await post(form.getAttribute("data-route"), new FormData(form));
      form.querySelector("output").value = answer.said ?? "";
      "dataset" in answer ? open("data", answer.dataset) : refresh();
    } catch (error) {
      form.querySelector("output").value = error.message;
    }
  });
  addEventListener("beforeunload", (event) => upload && event.preventDefault());

  customElements.define("polardash-draft", class extends HTMLElement { connectedCallback() { refresh(); } });
})();
