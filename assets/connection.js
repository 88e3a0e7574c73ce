// When a page cannot be fetched, the old one must not pass for the new. Dash only logs that.
(() => {
  const RETRY_MS = 2000;
  const banner = Object.assign(document.createElement("div"), { className: "unanswered", role: "alert" });
  const send = window.fetch;
  let retry;

  function fail(reason) {
    banner.textContent = `${reason} What you see is from before your last change. Trying again…`;
    document.body.append(banner);
    document.documentElement.classList.add("stale");
    clearTimeout(retry);
    retry = setTimeout(polardash.load, RETRY_MS);
  }

  window.fetch = async (resource, ...options) => {
    if (!String(resource).includes("_dash-update-component")) return send(resource, ...options);
    try {
      const response = await send(resource, ...options);
      if (!response.ok) fail(`The server could not make this page (error ${response.status}).`);
      return response;
    } catch (error) {
      if (error.name !== "AbortError") fail("The server does not answer.");
      throw error;
    }
  };
  document.addEventListener("polardash:shown", () => {
    clearTimeout(retry);
    banner.remove();
    document.documentElement.classList.remove("stale");
  });
})();
