// The callbacks that run in the browser. polardash/web/app.py wires them up.
(() => {
  const latest = () => dash_clientside.callback_context.triggered[0]?.value;
  const color = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

  const networkStyle = () => [
    {
      selector: "node",
      style: {
        width: "data(size)",
        height: "data(size)",
        label: "data(label)",
        color: color("--ink"),
        "background-color": "data(color)",
        "border-color": color("--card"),
        "border-width": 1.5,
        "font-family": "Inter, system-ui, sans-serif",
        "font-size": 12,
        "text-valign": "bottom",
        "text-margin-y": 3,
        "text-outline-color": color("--card"),
        "text-outline-width": 2.5,
        "text-events": "yes",
      },
    },
    { selector: 'node[label != ""]', style: { "z-index": "mapData(size, 0, 80, 2, 82)" } },
    {
      selector: "edge",
      style: {
        width: "mapData(strength, 0, 1, 0.4, 6)",
        opacity: "mapData(strength, 0, 1, 0.14, 0.5)",
        events: "no",
        "curve-style": "bezier",
        "line-color": "data(color)",
        "target-arrow-color": "data(color)",
        "target-arrow-shape": "data(arrow)",
        "arrow-scale": 0.6,
      },
    },
  ];

  window.dash_clientside = window.dash_clientside || {};
  window.dash_clientside.polardash = {
    start: () => void setTimeout(polardash.load),
    settle: (shown) => polardash.settle(shown),
    followChart() {
      const link = latest()?.points?.[0]?.customdata;
      if (typeof link === "string") polardash.go(link);
    },
    followNode() {
      if (latest()?.link) polardash.go(latest().link);
    },
    describeNode() {
      const caption = document.querySelector(".pointed");
      if (caption) caption.textContent = latest()?.note?.replace("\n", " · ") ?? "";
    },
    styleNetworks: (_theme, networks) => networks.map(networkStyle),
  };

  // Scrolling past a network must scroll the page. A pinch comes as a wheel event with Ctrl.
  document.addEventListener(
    "wheel",
    (event) => event.target.closest?.(".network") && !event.ctrlKey && !event.metaKey && event.stopPropagation(),
    { capture: true, passive: true },
  );
})();
