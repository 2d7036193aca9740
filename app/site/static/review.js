// Sends her decisions. The server draws every page, so after each one the page is fetched anew.
"use strict";

const one = (selector) => document.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
let busy = false;

function say(text, isError = false) {
  const message = one("#message");
  message.textContent = text;
  message.className = isError ? "error" : "";
}

async function send(action, body) {
  let response;
  try {
    response = await fetch(`/-/review/${action}`, { method: "POST", body });
  } catch {
    throw new Error("loanscope serve does not answer. Start it, and open the address that it prints.");
  }
  const answer = await response.json();
  if (answer.error) throw new Error(answer.error);
  return answer;
}

async function show(address) {
  const focused = document.activeElement.closest("tr")?.querySelector("[name=form]")?.value;
  const opened = all("details[id][open]").map((details) => details.id);
  const response = await fetch(address);
  if (!response.ok) throw new Error("The page cannot be shown again. Go to the Review page.");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  one("main").replaceWith(page.querySelector("main"));
  history.replaceState(null, "", address);
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  if (one("#entry")) scrollTo(0, 0);
  else all("[name=form]").find((box) => box.value === focused)?.closest("tr").querySelector("input").focus();
  document.dispatchEvent(new Event("loanscope:shown"));
  tickGroups();
}

// One at a time: a second key press would be about forms that she has not seen yet.
async function doing(work) {
  if (busy) return;
  busy = true;
  document.body.setAttribute("aria-busy", "true");
  try {
    await work();
  } catch (error) {
    say(error.message, true);
  } finally {
    busy = false;
    document.body.removeAttribute("aria-busy");
  }
}

function chosenForms() {
  const row = document.activeElement.closest("tr");
  const ticked = all("[name=form]:checked");
  const boxes = ticked.length || !row || one("#entry") ? ticked : all("[name=form]", row);
  if (!boxes.length) throw new Error("Tick the forms to decide on.");
  return boxes.map((box) => box.value);
}

async function act(button) {
  const { action, number, key } = button.dataset;
  const place = one("#entry")?.dataset.place;
  const sent = { build: one("main").dataset.build, number };
  if (key) {
    sent.key = JSON.parse(key);
    sent.target = button.closest("tr").querySelector("select")?.value;
  } else if (button.closest(".bar") && action !== "undo") {
    sent.forms = chosenForms();
    for (const name of ["donor", "note", "target"]) sent[name] = one(`#${name}`)?.value;
  }
  const answer = await send(action, JSON.stringify(sent)).catch(async (error) => {
    if (action === "undo") await show(location.href).catch(() => {}); // its button is out of date
    throw error;
  });
  let address = location.pathname + location.search;
  if (answer.form && one("#progress")) address = `/review?of=${encodeURIComponent(answer.form)}`;
  else if (place) address = `/review?${action.endsWith("borrowed") ? "from" : "at"}=${place}`;
  say(action === "undo" ? "Undone." : "Saved.");
  await show(address);
}

async function awaitUpdate(status) {
  one("#update")?.setAttribute("disabled", "");
  while (status.running) {
    say("Bringing the result up to date. You can review on.");
    await new Promise((resolve) => setTimeout(resolve, 500));
    status = await send("status", "{}");
  }
  const isTyping = all("#donor, #note").some((input) => input.value);
  if (!isTyping && !one("#entry")) await doing(() => show(location.href));
  else one("#outdated")?.remove();
  say(["Up to date.", ...status.said].join(" "));
}

function update(starting) {
  starting.then(awaitUpdate).catch((error) => {
    one("#update")?.removeAttribute("disabled");
    say(error.message, true);
  });
}

const boxesOf = (group) => all("[name=form]", group.closest("tr, section"));

function tickGroups() {
  for (const group of all(".all")) {
    const ticked = boxesOf(group).map((box) => box.checked);
    group.checked = ticked.every(Boolean);
    group.indeterminate = !group.checked && ticked.some(Boolean);
  }
  const count = all("[name=form]:checked").length;
  if (one("#ticked")) one("#ticked").textContent = `${count} form${count === 1 ? "" : "s"} ticked`;
}

function step(by) {
  const rows = all("td > input[type=checkbox]").filter((box) => box.checkVisibility());
  rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(document.activeElement) + by))]?.focus();
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-action], a[aria-keyshortcuts], #update");
  if (!control) return;
  event.preventDefault();
  if (control.id === "update") update(send("update", "{}"));
  else doing(() => (control.href ? show(control.href) : act(control)));
});

document.addEventListener("change", ({ target }) => {
  if (target.matches(".all")) for (const box of boxesOf(target)) box.checked = target.checked;
  if (target.id === "sheet" && target.files.length) {
    update(send(`sheet?name=${encodeURIComponent(target.files[0].name)}`, target.files[0]));
    target.value = "";
  }
  tickGroups();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("input:not([type=checkbox]), select")) {
    const { enter } = event.target.dataset;
    if (event.key === "Escape" || (event.key === "Enter" && enter === "")) event.target.blur();
    else if (event.key === "Enter" && enter) one(`[data-action=${enter}]`).click();
    return;
  }
  // On a Cyrillic or Arabic layout, the keys are where they are on an English one.
  const key = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
  if (key === "j" || key === "k") return step(key === "j" ? 1 : -1);
  const control = all("[aria-keyshortcuts]").find((each) => each.ariaKeyShortcuts === key);
  if (!control) return;
  event.preventDefault();
  if (control.matches("input, select")) control.focus();
  else if (!event.repeat) control.click();
});

// The key has become a cookie, and should stay out of bookmarks and screenshots.
if (new URLSearchParams(location.search).has("key")) history.replaceState(null, "", location.pathname);
if (one("#update[disabled]")) update(send("status", "{}"));
tickGroups();
