// How an import is going and how it ended, above whichever page is open.
window.polardash = window.polardash || {};

(() => {
  const POLL_MS = 300;
  const RETRY_MS = 2000;
  // Only a dashboard that can be changed has this element.
  const region = () => document.getElementById("news");
  const dataset = () => new URLSearchParams(location.search).get("dataset");
  const pageName = () => location.pathname.split("/").pop();
  const place = () => `${pageName()} ${dataset()}`;
  let last = {};
  let seenAt = null;
  let turn = 0;
  let poll;

  async function watch(started = false) {
    clearTimeout(poll);
    if (!region()) return;
    if (started) last = { state: "running" };
    const mine = ++turn;
    const now = await polardash.manage("status").catch(() => null);
    if (mine !== turn) return;
    const wasRunning = last.state === "running";
    if (!now) return void (wasRunning && (poll = setTimeout(watch, RETRY_MS)));
    if (wasRunning && now.state === "running" && now.id === last.id) {
      // Only the words, so that a click on Cancel is not lost.
      document.getElementById("import-activity").textContent = `${now.text}…`;
    } else if (now.html !== last.html) draw(now.html);
    const wasDone = last.state === "done";
    last = now;
    if (now.state === "running") poll = setTimeout(watch, POLL_MS);
    else if (wasRunning || (wasDone && now.state === "cancelled")) return ended(now);
    fit();
  }

  function ended({ state, dataset: imported }) {
    document.dispatchEvent(new Event("polardash:imported"));
    if (state === "done" && pageName() === "data") polardash.go(`overview?${new URLSearchParams({ dataset: imported })}`);
    else if (state !== "failed" && imported === dataset()) polardash.load();
    else fit();
  }

  function draw(html) {
    region().innerHTML = html;
    seenAt = null;
  }

  // A plain sentence, such as what an undo took back.
  function tell(text) {
    if (last.state === "running") return;
    last = { state: "told" };
    draw('<form method="post" class="row card" data-route="dismiss"><p><b></b></p><button class="button" id="close-news">Close</button></form>');
    region().querySelector("b").textContent = text;
  }

  function fit() {
    for (const link of region().querySelectorAll("[data-elsewhere]")) link.hidden = last.dataset === dataset();
    for (const link of region().querySelectorAll("[data-away]")) {
      link.hidden = pageName() === "data";
      link.search = dataset() ? new URLSearchParams({ dataset: dataset() }) : "";
    }
    // Good news goes when its reader moves on, unless it is about another data set.
    const passing = ["told", "cancelled"].includes(last.state) || (last.state === "done" && last.dataset === dataset());
    if (!passing || !region().firstElementChild) return;
    seenAt ??= place();
    if (seenAt === place()) return;
    draw("");
    last = {};
    polardash.manage("dismiss").catch(() => {});
  }

  document.addEventListener("polardash:shown", () => region() && (turn ? fit() : watch()));
  document.addEventListener("visibilitychange", () => document.hidden || (turn && watch()));
  window.polardash.news = { watch, tell };
})();
