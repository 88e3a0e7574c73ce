// The bench on the Labels page: a post at a time, answered by keyboard and saved at once.
(() => {
  const ASK_EVERY = 5;
  // Kept here, because Dash redraws the bench's HTML along with the results.
  let state = null;
  let saving = Promise.resolve();

  const root = () => document.querySelector(".labelling");
  const bench = () => document.querySelector("polardash-bench");
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  async function post(path, fields = {}) {
    const request = { method: "POST", body: new URLSearchParams(fields), keepalive: true };
    const response = await fetch(path, request).catch(() => {
      throw new Error("The server does not answer.");
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  // `posts` are those seen and those to come, and `place` is the one that is shown.
  async function refresh(own) {
    try {
      await saving;
      const saved = own.saved;
      const { posts, counts, answers, ...progress } = await post(`labelling/next?${own.query}`);
      const seen = new Set(own.posts.map((one) => one.digest));
      own.posts.push(...posts.filter((one) => !seen.has(one.digest)));
      Object.assign(own, progress, saved === own.saved || !own.counts ? { counts, answers } : {});
    } catch (error) {
      own.problem = error.message;
    }
    draw();
  }

  function answer(label) {
    const own = state;
    const place = own.place;
    const shown = own.posts[place];
    if (!shown) return;
    Object.assign(own, { place: place + 1, problem: "", unsaved: own.unsaved + 1 });
    const fields = { do: "answer", question: own.question, post: shown.post, digest: shown.digest, label };
    saving = saving.then(async () => {
      try {
        await post(`work/labels?${own.query}`, fields);
        own.counts = own.categories.map((name, n) => own.counts[n] + (name === label) - (name === shown.label));
        own.answers += shown.label === undefined;
        own.saved += 1;
        shown.label = label;
      } catch (error) {
        Object.assign(own, { place: Math.min(own.place, place), problem: `Not saved. ${error.message}` });
      }
      own.unsaved -= 1;
      draw();
    });
    if (own.place % ASK_EVERY === 0 || own.place === own.posts.length) refresh(own);
    draw();
  }

  function back() {
    state.place = Math.max(state.place - 1, 0);
    draw();
  }

  function draw() {
    if (!bench()) return;
    const part = (selector) => bench().querySelector(selector);
    Object.assign(part(".problem"), { textContent: state.problem, hidden: !state.problem });
    if (!state.counts) return;
    const shown = state.posts[state.place];
    const text = shown?.text ?? "No more posts are waiting.";
    if (part(".text").textContent !== text) {
      part(".text").textContent = text;
      part(".reading").scrollTo(0, 0);
    }
    Object.assign(part(".context"), { textContent: `In reply to: ${shown?.context}`, hidden: !shown?.context });
    drawChoices(part(".choices"), shown);
    part("#bench-back").disabled = state.place === 0;
    part("#bench-skip").disabled = !shown;
    const total = state.counts.reduce((sum, count) => sum + count, 0);
    part("#bench-count").textContent = `${total.toLocaleString("en")} labelled`;
    part("#bench-accuracy").textContent = state.accuracy;
    part("#bench-curve").replaceChildren(...state.curve.map(curveRow));
  }

  function drawChoices(row, shown) {
    // The buttons stay the same elements, and so keep the focus.
    while (row.children.length > state.categories.length) row.lastChild.remove();
    state.categories.forEach((name, n) => {
      const button = row.children[n] ?? row.appendChild(element("button", { className: "button", type: "button" }));
      const key = n < 9 ? element("kbd", {}, String(n + 1)) : "";
      button.replaceChildren(key, name, element("small", {}, String(state.counts[n] ?? 0)));
      Object.assign(button, { disabled: !shown, ariaPressed: String(shown?.label === name), onclick: () => answer(name) });
    });
  }

  function curveRow([labels, accuracy]) {
    const percent = `${Math.round(100 * accuracy)}%`;
    const bar = element("span", { className: "bar" }, element("i", { className: "measure", style: `width:${percent}` }));
    return element("li", {}, element("span", {}, `${labels.toLocaleString("en")} labels`), bar, element("span", {}, percent));
  }

  async function change(form) {
    const { query, start, question } = root().dataset;
    const fields = { do: form.dataset.labels, question, ...Object.fromEntries(new FormData(form)) };
    await saving;
    if (fields.do === "remove") {
      fields.answers = state.answers;
      if (!confirm(`Remove “${question}” and its ${state.answers} labels? This cannot be undone.`)) return;
    }
    try {
      polardash.tell((await post(`work/labels?${query}`, fields)).message);
      state = null;
      document.getElementById("labels-options")?.removeAttribute("open");
      polardash.go(`labels?${fields.do === "rename" ? query : start}`);
    } catch (error) {
      polardash.tell(error.message, true);
    }
  }

  function start() {
    if (!bench()) return void (state = null);
    const { query, question } = root().dataset;
    if (state?.query !== query) {
      state = { query, question, posts: [], place: 0, saved: 0, unsaved: 0, problem: "" };
      refresh(state);
    }
    draw();
  }

  customElements.define("polardash-bench", class extends HTMLElement { connectedCallback() { queueMicrotask(start); } });
  document.addEventListener("polardash:shown", start);
  document.addEventListener("submit", (event) => {
    if (!event.target.dataset.labels) return;
    event.preventDefault();
    change(event.target);
  });
  document.addEventListener("click", ({ target }) => {
    if (target.closest("#bench-skip")) answer("");
    if (target.closest("#bench-back")) back();
    if (target.closest("#bench-update")) saving.then(polardash.load);
  });
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.closest("input, select, textarea, dialog");
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!bench() || !state?.counts || isTyping || isShortcut || event.repeat) return;
    const category = /^[1-9]$/.test(event.key) && state.categories[event.key - 1];
    if (category) answer(category);
    else if (event.key.toLowerCase() === "s") answer("");
    else if (event.key === "Backspace") back();
    else return;
    event.preventDefault();
  });
  addEventListener("beforeunload", (event) => state?.unsaved && event.preventDefault());
})();
