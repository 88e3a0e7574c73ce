// The presentation's keys and fit, and equal axes for charts that are compared.
(() => {
  const STEPS = { " ": 1, PageDown: 1, ArrowDown: 1, ArrowRight: 1, PageUp: -1, ArrowUp: -1, ArrowLeft: -1, Home: -Infinity, End: Infinity };
  const presenting = () => document.querySelector(".stage");

  // A long note shrinks, so that it neither scrolls nor squeezes the chart.
  function fitNote() {
    const note = presenting()?.querySelector(".remark");
    if (!note) return;
    note.style.fontSize = "";
    for (let size = parseFloat(getComputedStyle(note).fontSize); size > 11 && note.scrollHeight > note.clientHeight + 2; ) {
      note.style.fontSize = `${--size}px`;
    }
  }

  // Tables and lists grow until they fill the slide. Charts size themselves.
  function fit() {
    fitNote();
    const panel = presenting()?.querySelector(".panel");
    const drawing = panel?.querySelector(".drawing");
    if (!drawing || panel.querySelector(".dash-graph, .network")) return;
    for (let zoom = 2.4; zoom > 0.7; zoom -= 0.1) {
      drawing.style.zoom = zoom;
      const overflows = [panel, ...panel.querySelectorAll(".scroll")].some((box) => box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 2);
      if (!overflows) break;
    }
  }

  function matchAxes(plots) {
    const changes = {};
    for (const name of Object.keys(plots[0].layout).filter((key) => /^[xy]axis\d*$/.test(key))) {
      const axes = plots.map((plot) => plot.layout[name]);
      if (axes.some((axis) => !axis?.range || axis.type === "category" || axis.visible === false)) continue;
      const ends = axes.map((axis) => axis.range.map((end) => (axis.type === "date" ? Date.parse(`${end}Z`.replace(" ", "T")) : end)));
      const [low, high] = [Math.min(...ends.flat()), Math.max(...ends.flat())];
      // Periods years apart would shrink to two slivers, so they share only their length.
      const apart = axes[0].type === "date" && high - low > 2 * (ends[0][1] - ends[0][0] + ends[1][1] - ends[1][0]);
      const length = Math.max(...ends.map(([from, to]) => to - from));
      changes[`${name}.range`] = ends.map(([from, to]) => {
        const range = apart ? [from, from + length] : from < to ? [low, high] : [high, low];
        return axes[0].type === "date" ? range.map((end) => new Date(end).toISOString().slice(0, -1)) : range;
      });
    }
    plots.forEach((plot, side) => Plotly.relayout(plot, Object.fromEntries(Object.entries(changes).map(([key, ranges]) => [key, ranges[side]]))));
  }

  // Plotly draws after Dash has placed the page, and says nothing when it has.
  function matchPairs(tries = 50) {
    for (const pair of document.querySelectorAll(".pair:has(.panel:first-child .dash-graph):has(.panel:last-child .dash-graph)")) {
      const plots = [...pair.querySelectorAll(".js-plotly-plot")].filter((plot) => plot.querySelector(".plot, .overplot"));
      if (plots.length === 2) matchAxes(plots);
      else if (tries && pair.querySelector(".dash-graph")) return void setTimeout(matchPairs, 100, tries - 1);
    }
  }

  document.addEventListener("polardash:shown", () => {
    fit();
    document.fonts.ready.then(fit);
    setTimeout(matchPairs, 150, 50);
    if (!presenting() && document.fullscreenElement) document.exitFullscreen();
  });
  addEventListener("resize", fit);
  document.fonts.addEventListener("loadingdone", fit);
  document.addEventListener("click", ({ target }) => target.dataset.action === "present" && document.documentElement.requestFullscreen?.().catch(() => {}));
  document.addEventListener("keydown", (event) => {
    const bar = presenting()?.querySelector(".slide-bar");
    if (!bar || event.altKey || event.metaKey || event.ctrlKey) return;
    if (event.key === "Escape") return polardash.go(bar.querySelector(".close").getAttribute("href"));
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    // From the address, which is ahead of the slide on screen when keys come quickly.
    const query = new URLSearchParams(location.search);
    const within = (slide) => Math.min(Math.max(slide, 1), bar.dataset.count);
    query.set("slide", within(within(Number(query.get("slide")) || 1) + STEPS[event.key]));
    polardash.go(`?${query}`);
  });
})();
