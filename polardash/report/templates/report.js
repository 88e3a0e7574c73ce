const figures = JSON.parse(document.getElementById("figures").textContent);
const config = { displayModeBar: false, showSendToCloud: false, responsive: true };

function paintVisible() {
  const charts = [...document.querySelectorAll(".chart:empty")].filter((chart) => !chart.closest("[hidden]"));
  return Promise.all(charts.map((chart) => Plotly.newPlot(chart, { ...figures[chart.id], config })));
}

document.getElementById("switch")?.addEventListener("change", ({ target }) => {
  document.querySelectorAll(".choice").forEach((choice, place) => (choice.hidden = place !== target.selectedIndex));
  paintVisible();
});
document.fonts.ready.then(paintVisible).then(() => (document.documentElement.dataset.state = "ready"));
