// Light or dark: the system's choice, until the reader makes their own.
window.polardash = window.polardash || {};

(() => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");

  function apply() {
    root.dataset.theme = localStorage.getItem("polardash-theme") || (system.matches ? "dark" : "light");
  }

  function announce() {
    apply();
    dash_clientside.set_props("theme", { data: root.dataset.theme });
  }

  document.addEventListener("click", ({ target }) => {
    if (target.dataset.action !== "theme") return;
    localStorage.setItem("polardash-theme", root.dataset.theme === "dark" ? "light" : "dark");
    announce();
  });
  system.addEventListener("change", announce);
  apply();
})();
