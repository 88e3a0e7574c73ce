// Saving names, notes and pins, and the export dialog.
(() => {
  const toast = Object.assign(document.createElement("div"), { className: "toast", role: "status" });
  // One change at a time, so that a note is saved before the click that left it moves its slide.
  let saving = Promise.resolve();
  let timer;

  function tell(message, lasting) {
    document.body.append(Object.assign(toast, { textContent: message }));
    clearTimeout(timer);
    timer = setTimeout(() => toast.remove(), lasting ? 12000 : 2500);
  }

  async function save(form) {
    const { text, was } = form.elements;
    if (was && text.value.trim() === was.value.trim()) return;
    const typed = text?.value;
    try {
      const response = await fetch(form.getAttribute("action"), { method: "POST", body: new URLSearchParams(new FormData(form)), keepalive: true });
      const json = response.headers.get("Content-Type") === "application/json";
      const reply = json ? await response.json() : { message: await response.text() };
      tell(reply.message, !response.ok);
      if (was) {
        was.value = response.ok ? typed : (reply.now ?? was.value);
        text.ariaInvalid = String(!response.ok);
      }
      if (response.ok && "reload" in form.dataset) polardash.load();
    } catch {
      tell("Not saved: the server does not answer.", true);
    }
  }

  const queue = (form) => (saving = saving.then(() => save(form)));
  const isStory = (form) => /^(story|work)\//.test(form?.getAttribute("action"));

  async function download(link, status) {
    status.textContent = "Working…";
    await saving;
    try {
      const response = await fetch(link);
      if (!response.ok) return void (status.textContent = `Not exported. ${await response.text()}`);
      const [, encoded, plain] = /filename\*=UTF-8''([^;]+)|filename="?([^";]+)"?$/.exec(response.headers.get("Content-Disposition"));
      polardash.saveFile(URL.createObjectURL(await response.blob()), plain ?? decodeURIComponent(encoded));
      status.textContent = `Saved. ${decodeURIComponent(response.headers.get("Polardash-Left-Out") ?? "")}`;
    } catch {
      status.textContent = "Not exported: the server does not answer.";
    }
  }

  function share(form) {
    const { ending, scope, pseudonymize } = form.elements;
    const query = new URLSearchParams(form.dataset.share);
    if (scope.checked) query.set("scope", "all");
    if (pseudonymize?.checked) polardash.go(`review?${query}&as=${ending.value}`);
    else download(`share/${ending.value}?${query}&names=real`, form.querySelector(".status"));
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (event.submitter?.value === "download" && form.dataset.share) {
      event.preventDefault();
      share(form);
    } else if (isStory(form)) {
      event.preventDefault();
      const note = "remove" in form.dataset && form.closest("aside").querySelector("textarea").value;
      if (!note || confirm("Remove this slide and its note?")) queue(form);
    }
  });
  // On leaving the field, which also tries again after a conflict.
  document.addEventListener("focusout", ({ target }) => target.form && "autosave" in target.form.dataset && queue(target.form));
  addEventListener("pagehide", () => document.querySelectorAll("[data-autosave]").forEach(save));
  document.addEventListener("click", ({ target }) => {
    if (target.dataset.action === "share") document.getElementById("share-dialog").showModal();
    if (target.dataset.download) download(target.dataset.download, target.parentNode.querySelector(".status"));
  });

  window.polardash = Object.assign(window.polardash || {}, { saved: () => saving, tell });
})();
