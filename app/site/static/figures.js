// Draws each figure from the description that the server lays out for the width at hand.
import "./vega.js";

const ZOOMS = [1, 1.6, 2.5, 4];
const MOST_SVG_MARKS = 3000; // a canvas draws more marks than this much faster
const states = new WeakMap();
const tip = Object.assign(document.createElement("div"), { id: "figure-tip", hidden: true });
document.body.append(tip);

async function fetched(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

function report(figure, text) {
  Object.assign(figure.querySelector(".trouble"), { textContent: text, hidden: !text });
}

async function draw(figure) {
  const state = states.get(figure);
  const chart = figure.querySelector(".chart");
  const turn = ++state.turn;
  const address = new URL(figure.dataset.source, location);
  state.width = figure.clientWidth;
  address.searchParams.set("width", Math.floor(state.width * ZOOMS[state.zoom]));
  const holder = document.createElement("div");
  let drawn;
  try {
    const description = await (await fetched(address)).json();
    // The interpreter (ast) and our own styles and tips need nothing that the site's policy forbids.
    drawn = await vegaEmbed(holder, description, {
      mode: "vega-lite",
      ast: true,
      actions: false,
      defaultStyle: false,
      tooltip: () => {},
      renderer: description.data?.values?.length > MOST_SVG_MARKS ? "canvas" : "svg",
    });
  } catch (error) {
    report(figure, `The figure could not be drawn (${error.message}). Reload the page to try again.`);
    return;
  }
  if (turn !== state.turn) return drawn.finalize();
  state.drawn?.finalize();
  state.drawn = drawn;
  report(figure, "");
  show(chart, holder, state.zoom > 0);
  listen(figure, drawn.view);
}

// Keeps in the middle what was in the middle.
function show(chart, holder, isZoomed) {
  const wasDrawn = chart.querySelector("svg, canvas");
  const across = (chart.scrollLeft + chart.clientWidth / 2) / chart.scrollWidth;
  const down = (chart.scrollTop + chart.clientHeight / 2) / chart.scrollHeight;
  chart.replaceChildren(holder);
  chart.classList.toggle("zoomed", isZoomed);
  const hidden = Math.max(chart.scrollWidth - chart.clientWidth, chart.scrollHeight - chart.clientHeight);
  chart.classList.toggle("overflowing", hidden > 8);
  if (wasDrawn && isZoomed) {
    chart.scrollTo(across * chart.scrollWidth - chart.clientWidth / 2, down * chart.scrollHeight - chart.clientHeight / 2);
  }
}

function actionOf(figure, datum) {
  if (datum?.choose) return () => choose(figure, new URLSearchParams(datum.choose));
  if (datum?.link) return () => location.assign(figure.dataset.site + datum.link);
  if (datum?.table) return () => location.assign(figure.dataset.tables + datum.table);
}

function showTip(event, text, action, verb) {
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  if (action) tip.append(Object.assign(document.createElement("button"), { textContent: verb, onclick: action }));
  const left = Math.min(event.clientX + 12, document.documentElement.clientWidth - tip.offsetWidth - 4);
  const fits = event.clientY + 16 + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(0, left)}px`;
  tip.style.top = `${fits ? event.clientY + 16 : event.clientY - tip.offsetHeight - 8}px`;
}

// A finger cannot hover, so its tap shows the tip, with a button for what a click would do.
function listen(figure, view) {
  const chart = figure.querySelector(".chart");
  let isTouched = false;
  view.addEventListener("pointerdown", (event) => (isTouched = event.pointerType === "touch"));
  view.addEventListener("pointermove", (event, item) => {
    if (event.pointerType === "touch") return;
    chart.classList.toggle("pointing", Boolean(actionOf(figure, item?.datum)));
    showTip(event, item?.tooltip);
  });
  view.addEventListener("click", (event, item) => {
    const action = actionOf(figure, item?.datum);
    if (isTouched) showTip(event, item?.tooltip, action, item?.datum?.choose ? "Show" : "Open");
    else action?.();
  });
  chart.onpointerleave = (event) => event.pointerType === "touch" || (tip.hidden = true);
}

// A choice goes into the page's address, and each figure that it changes is taken from that page,
// as is each part that follows the figures.
let choices = Promise.resolve();
function choose(figure, chosen) {
  tip.hidden = true;
  choices = choices.then(async () => {
    const address = new URL(location);
    chosen.forEach((value, name) => address.searchParams.set(name, value));
    let page;
    try {
      page = new DOMParser().parseFromString(await (await fetched(address)).text(), "text/html");
    } catch {
      for (const option of figure.querySelectorAll("option")) option.selected = option.defaultSelected;
      return report(figure, "The site did not answer, so the figure is as it was.");
    }
    history.replaceState(null, "", address);
    for (const shown of document.querySelectorAll("figure.drawn")) {
      const fresh = page.getElementById(shown.id);
      if (fresh && fresh.dataset.source !== shown.dataset.source) renew(shown, fresh);
    }
    for (const part of document.querySelectorAll(".follows")) part.replaceWith(page.getElementById(part.id) ?? "");
  });
}

function renew(figure, fresh) {
  const focused = figure.contains(document.activeElement) && document.activeElement.name;
  figure.dataset.source = fresh.dataset.source;
  for (const part of ["figcaption", ".tools"]) figure.querySelector(part).replaceWith(fresh.querySelector(part));
  figure.querySelector(".chart").ariaLabel = fresh.querySelector(".chart").ariaLabel;
  enable(figure);
  if (focused) figure.querySelector(`select[name="${focused}"]`)?.focus();
  draw(figure);
}

function enable(figure) {
  for (const tool of figure.querySelectorAll(".live")) tool.hidden = false;
  for (const button of figure.querySelectorAll("[data-zoom]")) {
    button.disabled = !ZOOMS[states.get(figure).zoom + Number(button.dataset.zoom)];
  }
}

// This also draws each figure at first, and one in a closed <details> when that is opened.
const resized = new ResizeObserver((entries) => {
  for (const { target: figure } of entries) {
    if (figure.clientWidth && Math.abs(figure.clientWidth - states.get(figure).width) > 20) draw(figure);
  }
});

for (const figure of document.querySelectorAll("figure.drawn")) {
  const state = { zoom: 0, turn: 0, width: 0 };
  states.set(figure, state);
  enable(figure);
  figure.addEventListener("change", ({ target }) => choose(figure, new Map([[target.name, target.value]])));
  figure.addEventListener("click", ({ target }) => {
    if (!target.dataset.zoom) return;
    state.zoom += Number(target.dataset.zoom);
    enable(figure);
    draw(figure);
  });
  resized.observe(figure);
}
addEventListener("scroll", () => (tip.hidden = true), { capture: true, passive: true });
