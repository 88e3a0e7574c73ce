// The URL is the state. Links, forms and chart clicks write it; the server draws what it says.
window.polardash = window.polardash || {};

(() => {
  const POLL_MS = 250;
  const pageName = () => location.pathname.split("/").pop();
  const phone = matchMedia("(max-width: 640px)");
  let turn = 0;
  let poll;
  let arrival = null;
  let filter;

  function request(waiting) {
    clearTimeout(poll);
    const data = { page: pageName(), query: location.search, waiting, narrow: phone.matches, turn: ++turn };
    dash_clientside.set_props("address", { data });
  }

  function load() {
    document.documentElement.dataset.state = "loading";
    turn += 1;
    // A name or note that is still being saved must show on the next page.
    polardash.saved().then(() => request([]));
  }

  function go(link) {
    const url = new URL(link, location.href);
    arrival = url.hash || (url.pathname === location.pathname ? null : "top");
    history[url.href === location.href ? "replaceState" : "pushState"](null, "", url);
    load();
  }

  function settle(shown) {
    if (shown?.turn !== turn) return;
    document.title = shown.title ?? document.title;
    const url = new URL(location.href);
    if (shown.dataset && !url.searchParams.has("dataset")) {
      url.searchParams.set("dataset", shown.dataset);
      history.replaceState(null, "", url);
    }
    // A new filter changes the page's finding, which is at the top.
    if (!arrival && filter !== undefined && (shown.filter ?? filter) !== filter) arrival = "top";
    filter = shown.filter ?? filter;
    if (shown.waiting.length) poll = setTimeout(() => request(shown.waiting), POLL_MS);
    requestAnimationFrame(() => {
      if (shown.turn !== turn) return;
      if (arrival === "top") scrollTo(0, 0);
      else if (arrival) document.getElementById(arrival.slice(1))?.scrollIntoView({ block: "nearest", behavior: "smooth" });
      // A panel that is still being worked out may yet move.
      if (arrival === "top" || !shown.waiting.length) arrival = null;
      // On a phone the pages are one row that scrolls.
      const current = document.querySelector("nav [aria-current]");
      current?.parentNode.scrollTo(current.offsetLeft - 100, 0);
      document.dispatchEvent(new Event("polardash:shown"));
      document.documentElement.dataset.state = shown.waiting.length ? "waiting" : "ready";
    });
  }

  function submit(form) {
    if (!form.reportValidity()) return;
    const query = new URLSearchParams(location.search);
    const fields = [...form.elements].filter((field) => field.name);
    for (const name of [...query.keys()]) {
      if (name.endsWith(".page") || fields.some((field) => field.name === name)) query.delete(name);
    }
    for (const field of fields) {
      const unchecked = ["checkbox", "radio"].includes(field.type) && !field.checked;
      const clock = field.dataset.clock && document.getElementById(field.dataset.clock).value;
      const value = clock ? `${field.value}T${clock}` : field.value;
      if (!unchecked && field.value && value !== field.dataset.default) query.append(field.name, value);
    }
    if ("closes" in form.dataset) closeMenus();
    go(`?${query}`);
  }

  function closeMenus(except) {
    for (const menu of document.querySelectorAll(".menu[open]")) {
      if (menu === except) continue;
      if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
      menu.open = false;
    }
  }

  document.addEventListener("click", (event) => {
    closeMenus(event.target.closest(".menu"));
    if (event.defaultPrevented) return;
    const link = event.target.closest("a[href]:not([download], .skip)");
    if (!link || event.button || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
  document.addEventListener("submit", (event) => {
    if (event.target.hasAttribute("method")) return;
    event.preventDefault();
    submit(event.target);
  });
  document.addEventListener("change", ({ target }) => {
    if (target.dataset.action === "dataset") {
      const page = pageName() === "account" ? "overview" : pageName();
      go(`${page}?${new URLSearchParams({ dataset: target.value })}`);
    } else if (target.form && "live" in target.form.dataset) submit(target.form);
  });
  // The cross in a search box clears it without submitting.
  document.addEventListener("input", (event) => {
    const { target } = event;
    if (target.type === "search" && !event.inputType && !target.value && target.defaultValue) submit(target.form);
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus());
  addEventListener("popstate", load);
  phone.addEventListener("change", load);

  Object.assign(window.polardash, { go, load, settle });
})();
