// The Dash component for server-made HTML. It keeps focus, typing, open menus and scroll across redraws.
window.polardash = window.polardash || {};

(() => {
  // Kept here, because Dash may replace the component itself along with its HTML.
  let focused = "";
  const open = new Set();
  const scrolled = new Map();
  const typed = new Map();

  document.addEventListener("focusin", (event) => (focused = event.target.id));
  document.addEventListener("pointerdown", () => (focused = ""));
  document.addEventListener("input", ({ target }) => {
    if (!target.id || !["search", "text", "textarea"].includes(target.type)) return;
    typed.set(target.id, { value: target.value, over: target.defaultValue, caret: target.selectionEnd, page: location.pathname });
  });
  document.addEventListener("submit", ({ target }) => [...target.elements].forEach(({ id }) => typed.delete(id)));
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
    for (const [id, { value, over, page }] of typed) {
      const field = document.getElementById(id);
      // Text that the server has changed meanwhile wins, and so does another page.
      if (page !== location.pathname || (field && field.defaultValue !== over)) typed.delete(id);
      else if (field && root.contains(field)) field.value = value;
    }
    const element = focused && document.getElementById(focused);
    if (element && root.contains(element) && document.activeElement === document.body) {
      element.focus({ preventScroll: true });
      const caret = typed.get(focused)?.caret ?? element.value?.length;
      if (element.type === "search" || typed.has(focused)) element.setSelectionRange(caret, caret);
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
