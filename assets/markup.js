// The Dash component for server-made HTML. It keeps focus, open menus and scroll across redraws.
window.polardash = window.polardash || {};

(() => {
  // Kept here, because Dash may replace the component itself along with its HTML.
  let focused = "";
  const open = new Set();
  const scrolled = new Map();

  document.addEventListener("focusin", (event) => (focused = event.target.id));
  document.addEventListener("pointerdown", () => (focused = ""));
  document.addEventListener(
    "toggle",
    ({ target }) => target.isConnected && open[target.open ? "add" : "delete"](target.id),
    true,
  );
  document.addEventListener(
    "scroll",
    ({ target }) => target.matches?.(".sheet") && scrolled.set(target.parentNode.id, target.scrollTop),
    true,
  );

  function restore(root) {
    for (const details of root.querySelectorAll("details[id]")) {
      details.open = open.has(details.id);
      details.querySelector(":scope > .sheet")?.scrollTo(0, scrolled.get(details.id) || 0);
    }
    const element = focused && document.getElementById(focused);
    if (element && root.contains(element) && document.activeElement === document.body) {
      element.focus({ preventScroll: true });
      if (element.type === "search") element.setSelectionRange(element.value.length, element.value.length);
    }
  }

  window.polardash.Markup = ({ id, html, className }) => {
    const root = React.useRef(null);
    React.useLayoutEffect(() => {
      root.current.innerHTML = html;
      restore(root.current);
    }, [html]);
    return React.createElement("div", { id, className, ref: root });
  };
})();
