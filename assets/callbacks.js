// The callbacks that run in the browser. polardash/web/app.py wires them up.
(() => {
  const latest = () => dash_clientside.callback_context.triggered[0]?.value;
  const color = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

  // A network comes with its style, in the light theme's colours.
  function themed([nodes, ...others]) {
    const colors = { color: color("--ink"), "border-color": color("--card"), "text-outline-color": color("--card") };
    return [{ ...nodes, style: { ...nodes.style, ...colors } }, ...others];
  }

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
    styleNetworks: (_theme, _networks, _shown, styles) => styles.map(themed),
  };

  // Scrolling past a network must scroll the page. A pinch comes as a wheel event with Ctrl.
  document.addEventListener(
    "wheel",
    (event) => event.target.closest?.(".network") && !event.ctrlKey && !event.metaKey && event.stopPropagation(),
    { capture: true, passive: true },
  );
})();
