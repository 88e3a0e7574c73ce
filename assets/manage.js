// The Data page: uploads in slices, and the forms of polardash/web/manage.
window.polardash = window.polardash || {};

(() => {
  const SLICE = 16 << 20;
  const draft = () => document.querySelector("polardash-draft");
  const open = (page, dataset) => polardash.go(dataset ? `${page}?${new URLSearchParams({ dataset })}` : page);
  const queue = [];
  let upload = null;
  let problems = [];
  let said = null;
  let choosing = Promise.resolve();
  let turn = 0;

  async function call(route, options) {
    const response = await fetch(`manage/${route}`, options).catch(() => {
      throw new Error("The server does not answer. Is polardash still running?");
    });
    if (response.status === 413) throw new Error("A proxy in front of polardash refuses uploads this large. It needs to allow 20 MB.");
    const answer = await response.json().catch(() => ({ problem: `The server answered ${response.status}.` }));
    if (!response.ok) throw new Error(answer.problem);
    return answer;
  }
  const post = (route, fields = {}) => call(route, { method: "POST", body: new URLSearchParams(fields) });

  async function refresh() {
    if (!draft()) return;
    if (upload) return showUpload();
    const mine = ++turn;
    const answer = await post("draft", { dataset: draft().dataset.dataset }).catch((error) => ({ html: "", error }));
    if (mine !== turn || upload || !draft()) return;
    const cards = document.createRange().createContextualFragment(answer.html);
    for (const text of [...problems.splice(0), ...(answer.error ? [answer.error.message] : [])]) {
      cards.prepend(Object.assign(document.createElement("p"), { className: "card problem", role: "alert", textContent: text }));
    }
    redraw([...cards.children]);
  }

  // Cards that are as they were stay in place, with what is being typed or clicked in them.
  function redraw(cards) {
    const focused = document.activeElement.id;
    const old = [...draft().children];
    const wanted = cards.map((card) => {
      card.shape = card.getAttribute("data-shape") ?? card.outerHTML;
      return old.find(({ shape }) => shape === card.shape) ?? card;
    });
    for (const card of old) if (!wanted.includes(card)) card.remove();
    wanted.forEach((card, place) => {
      if (draft().children[place] !== card) draft().insertBefore(card, draft().children[place] ?? null);
    });
    if (document.activeElement === document.body) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  // A form's answer outlasts the redrawing of the page, until the form is edited or left.
  function repeatSaid() {
    const output = document.querySelector(`[data-route="${said?.route}"] output`);
    if (output && said.dataset === draft()?.dataset.dataset) output.value = said.text;
  }

  function showUpload() {
    if (!draft()) return;
    if (!draft().querySelector("#cancel-upload")) {
      draft().innerHTML =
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
    signal.aborted ? polardash.news.tell("Cancelled. Nothing was uploaded.") : polardash.news.watch();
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
    if (!document.getElementById("news")) return;
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    take(entries.length ? (await Promise.all(entries.map(filesIn))).flat() : named(event.dataTransfer.files));
  });
  document.addEventListener("change", async ({ target }) => {
    if (!target.closest(".manage")) return;
    if (target.type === "file") {
      take(named(target.files));
      target.value = "";
    } else if ("keys" in target.dataset) {
      const choice = { keys: target.dataset.keys, name: target.name, value: target.value };
      choosing = choosing.then(() => post("choose", choice)).catch((error) => problems.push(error.message));
      await choosing;
      refresh();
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
    // A field is named "dataset", which hides the form's own.
    const route = form.getAttribute("data-route");
    const output = form.querySelector("output") ?? {};
    said = null;
    output.value = route === "cancel" ? "Cancelling…" : "";
    try {
      await choosing;
      const answer = await post(route, new FormData(form));
      if (!("dataset" in answer)) {
        polardash.news.watch(["import", "fetch"].includes(route));
        return refresh();
      }
      if (answer.news) polardash.news.tell(answer.news);
      if (answer.said) said = { route, text: answer.said, dataset: answer.dataset };
      repeatSaid();
      open("data", answer.dataset);
    } catch (error) {
      output.value = error.message;
    }
  });
  document.addEventListener("input", ({ target }) => {
    const output = target.closest(".manage form")?.querySelector("output");
    if (output) [output.value, said] = ["", null];
  });
  document.addEventListener("polardash:shown", () => draft() || (said = null));
  document.addEventListener("polardash:imported", refresh);
  addEventListener("beforeunload", (event) => upload && event.preventDefault());

  customElements.define("polardash-draft", class extends HTMLElement {
    connectedCallback() {
      refresh();
      queueMicrotask(repeatSaid);
    }
  });
  window.polardash.manage = post;
})();
