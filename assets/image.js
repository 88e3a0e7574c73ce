// Any panel as an image, with its title and subtitle. The PNG is a copy of what is on the page.
(() => {
  const SCALE = 2;

  const saveFile = (href, download) => Object.assign(document.createElement("a"), { href, download }).click();
  // On Compare, a panel may be of another data set than the page's.
  const origin = (panel) => panel.querySelector("[data-source]").dataset;
  const fileName = (panel, ending) => `${origin(panel).file}-${panel.id}.${ending}`;

  const dataUrl = (blob) =>
    new Promise((resolve) => {
      const reader = new FileReader();
      reader.onload = () => resolve(reader.result);
      reader.readAsDataURL(blob);
    });

  const isNeeded = (rule, letters) =>
    !rule.style?.unicodeRange ||
    [...rule.style.unicodeRange.matchAll(/U\+(\w+)-(\w+)/gi)].some(([, low, high]) =>
      letters.some((letter) => parseInt(low, 16) <= letter && letter <= parseInt(high, 16)),
    );

  // An SVG image loads nothing by itself, so the fonts of the panel's scripts go inside it.
  async function styles(panel) {
    const letters = [...new Set(panel.textContent)].map((letter) => letter.codePointAt(0));
    let css = "";
    for (const sheet of document.styleSheets) {
      let text = [...sheet.cssRules].filter((rule) => isNeeded(rule, letters)).map((rule) => rule.cssText).join("\n");
      for (const [, path] of text.matchAll(/url\("([^"]+\.(?:woff2|otf))"\)/g)) {
        const font = await fetch(new URL(path, sheet.href));
        text = text.replace(path, await dataUrl(await font.blob()));
      }
      css += text;
    }
    return css;
  }

  function copyOf(panel) {
    const copy = panel.cloneNode(true);
    const canvases = panel.querySelectorAll("canvas");
    copy.querySelectorAll("canvas").forEach((blank, index) => {
      const picture = Object.assign(document.createElement("img"), { src: canvases[index].toDataURL() });
      picture.style.cssText = blank.style.cssText;
      blank.replaceWith(picture);
    });
    copy.querySelectorAll(".no-export").forEach((part) => part.remove());
    const credit = Object.assign(document.createElement("p"), { className: "basis credit" });
    credit.textContent = `Source: ${origin(panel).source} · polardash`;
    copy.append(credit);
    copy.classList.add("exported");
    copy.dataset.theme = document.documentElement.dataset.theme;
    copy.style.width = `${panel.offsetWidth}px`;
    return copy;
  }

  async function download(panel) {
    const copy = copyOf(panel);
    document.body.append(copy);
    const { offsetWidth: width, offsetHeight: height } = copy;
    copy.remove();
    copy.prepend(Object.assign(document.createElement("style"), { textContent: await styles(panel) }));
    // XML has no place for the control characters that a post may hold.
    const content = new XMLSerializer().serializeToString(copy).replace(/[\x00-\x08\x0b\x0c\x0e-\x1f]/g, "");
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
      <foreignObject width="100%" height="100%">${content}</foreignObject></svg>`;
    const picture = Object.assign(new Image(), { src: await dataUrl(new Blob([svg], { type: "image/svg+xml" })) });
    await picture.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: width * SCALE, height: height * SCALE });
    canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
    saveFile(canvas.toDataURL(), fileName(panel, "png"));
  }

  // True vector graphics, which a drawing program can edit: the panel's Plotly figure.
  async function downloadVector(button) {
    if (!window.Plotly) {
      await new Promise((onload) => document.head.append(Object.assign(document.createElement("script"), { src: "figure/plotly.js", onload })));
    }
    const figure = await (await fetch(button.dataset.figure)).json();
    const { width = 1000, height } = figure.layout;
    saveFile(await Plotly.toImage(figure, { format: "svg", width, height }), fileName(button.closest(".panel"), "svg"));
  }

  document.addEventListener("click", ({ target }) => {
    if (target.dataset.action === "image") download(target.closest(".panel"));
    if (target.dataset.action === "svg") downloadVector(target);
  });
  window.polardash = Object.assign(window.polardash || {}, { saveFile });
})();
