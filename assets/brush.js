// Dragging across a chart whose layout has meta.brush sets the date filter to the bars it covers.
(() => {
  const listening = new WeakSet();

  function follow(selected) {
    const bars = (selected?.points ?? []).filter((point) => point.data.type === "bar" && point.customdata);
    if (!selected?.range || !bars.length) return;
    bars.sort((one, other) => one.pointIndex - other.pointIndex);
    const query = new URLSearchParams(bars[0].customdata);
    query.set("to", new URLSearchParams(bars.at(-1).customdata).get("to"));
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
