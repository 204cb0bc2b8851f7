// Every link and form works without this. It keeps the page fresh, opens small pages as sheets,
// and sends forms without losing the reader's place.
"use strict";

const $ = (selector) => document.querySelector(selector);
const main = $("#main");
const dialog = $("#dialog");
const TOAST_SECONDS = 12;
const PATIENCE_SECONDS = 20;
const REACH_PIXELS = 24;

let latest = 0;
let refreshTimer;
let toastTimer;
let sending = false;

async function ask(address, options) {
  const signal = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
  const response = await fetch(address, { signal, ...options });
  return [response, new DOMParser().parseFromString(await response.text(), "text/html")];
}

// Make `old` look like `fresh`, keeping what the reader has focused, opened or scrolled to.
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const key = (node) => node.id || node.nodeName;
  const unused = new Map();
  for (const node of old.children) {
    if (!unused.has(key(node))) unused.set(key(node), []);
    unused.get(key(node)).push(node);
  }
  const twins = new Map([...fresh.children].map((node) => [node, unused.get(key(node))?.shift()]));
  const kept = new Set(twins.values());
  // Text is simply replaced: moving an element would take the focus from it.
  for (const node of [...old.childNodes]) if (!kept.has(node)) node.remove();
  let place = old.firstChild;
  for (const node of [...fresh.childNodes]) {
    const twin = twins.get(node);
    if (twin) morph(twin, node);
    if (twin && twin === place) place = place.nextSibling;
    else old.insertBefore(twin ?? node, place);
  }
}

async function refresh() {
  const turn = ++latest;
  clearTimeout(refreshTimer);
  try {
    const [response, page] = await ask(location.href);
    showToast(page);
    if (turn !== latest) return;
    if (response.ok && !page.querySelector("#main")) return location.reload(); // signed out
    morph(main, page.querySelector("#main"));
    document.title = page.title;
    $("#offline").hidden = true;
  } catch {
    if (turn !== latest) return;
    $("#offline").hidden = false;
  }
  refreshLater();
}

function refreshLater() {
  const seconds = $("#offline").hidden ? main.dataset.refresh : 5;
  if (seconds) refreshTimer = setTimeout(() => document.hidden || refresh(), seconds * 1000);
}

function showToast(page) {
  const toast = page.querySelector(".toast");
  if (!toast) return;
  $("#toast").replaceChildren(toast);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.matches(":focus-within") || toast.remove(), TOAST_SECONDS * 1000);
}

async function openSheet(address) {
  const [, page] = await ask(address).catch(() => []);
  const sheet = page?.querySelector("#sheet");
  if (!sheet) return location.assign(address);
  dialog.replaceChildren(sheet);
  dialog.showModal();
  dialog.scrollTop = 0;
}

function complain(form, text) {
  const problem = Object.assign(document.createElement("p"), { className: "problem", role: "alert" });
  problem.textContent = text;
  if (dialog.contains(form)) {
    dialog.querySelector(".problem")?.remove();
    form.before(problem);
    problem.scrollIntoView({ block: "nearest" });
  } else {
    const holder = document.createElement("div");
    problem.className = "toast";
    holder.append(problem);
    showToast(holder);
  }
}

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form));
  if (button?.name) body.set(button.name, button.value);
  sending = true;
  try {
    const [response, page] = await ask(form.action, { method: "POST", body, redirect: "manual" });
    if (response.type !== "opaqueredirect") return complain(form, page.querySelector("#problem").textContent);
    dialog.close();
    await refresh();
  } catch {
    complain(form, "homeadl did not answer, so this may not have been saved.");
  } finally {
    sending = false;
  }
}

// An episode may be a hair wide, so a tap on its lane goes to the nearest one.
function nearestEpisode(event) {
  const distance = (link) => {
    const { left, right } = link.getBoundingClientRect();
    return Math.max(left - event.clientX, event.clientX - right);
  };
  const links = [...(event.target.closest(".lane")?.querySelectorAll("a") ?? [])];
  return links.filter((link) => distance(link) < REACH_PIXELS).sort((a, b) => distance(a) - distance(b))[0];
}

function onClick(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = event.target.closest("a") ?? nearestEpisode(event);
  if (event.target === dialog || link?.matches("dialog [data-close]")) {
    dialog.close();
  } else if (link?.matches("[data-sheet]")) {
    openSheet(link.getAttribute("href"));
  } else if (link?.matches("[data-in-place]")) {
    history.replaceState(null, "", link.href);
    refresh();
  } else {
    return;
  }
  event.preventDefault();
}

function onSubmit(event) {
  if (event.target.closest("main #sheet, footer")) return; // these lead to another page
  event.preventDefault();
  if (!sending) send(event.target, event.submitter);
}

if (main) {
  document.addEventListener("click", onClick);
  document.addEventListener("submit", onSubmit);
  document.addEventListener("visibilitychange", () => document.hidden || (main.dataset.refresh && refresh()));
  showToast(document);
  refreshLater();
}
