// Dragging across a chart whose layout has meta.brush sets the date filter to the bars it covers.
(() => {
  const listening = new WeakSet();

  function follow(selected) {
    const links = (selected?.points ?? []).map((point) => point.customdata).filter((link) => typeof link === "string");
    if (!selected?.range || !links.length) return;
    const days = (name) => links.map((link) => new URLSearchParams(link).get(name)).sort();
    const query = new URLSearchParams(links[0]);
    query.set("from", days("from")[0]);
    query.set("to", days("to").at(-1));
    polardash.go(`?${query}`);
  }

  // A finger must scroll the page. A tap still arrives, as a click.
  document.addEventListener(
    "touchstart",
    (event) => event.target.closest?.(".js-plotly-plot")?.layout?.meta?.brush && event.stopPropagation(),
    { capture: true, passive: true },
  );
  document.addEventListener(
    "pointerdown",
    ({ target }) => {
      const chart = target.closest?.(".js-plotly-plot");
      if (!chart?.layout?.meta?.brush || listening.has(chart)) return;
      listening.add(chart);
      chart.on("plotly_selected", follow);
    },
    true,
  );
})();
