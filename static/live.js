// Keeps a page up to date without disturbing the person who is using it.
"use strict";

const live = (() => {
  const POLL_MS = 1500;
  const HALF_A_YEAR_MS = 182 * 24 * 3600 * 1000;
  const main = document.getElementById("main");
  const connection = document.getElementById("connection");
  const headers = { "HX-Request": "true" };
  const TROUBLE = {
    401: "Your login has expired. Reload the page to log in again.",
    404: "This page is no longer open to you.",
  };

  function localiseTimes(root) {
    for (const time of root.querySelectorAll("time")) {
      const format = "day" in time.dataset ? { month: "long" } : { month: "short", hour: "numeric", minute: "2-digit" };
      const moment = new Date(time.dateTime);
      const soon = "day" in time.dataset && moment - Date.now() < HALF_A_YEAR_MS;
      const year = soon || moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
      time.textContent = moment.toLocaleString([], { day: "numeric", ...format, year });
    }
  }

  const alike = (old, fresh) => old.nodeName === fresh.nodeName && old.id === fresh.id && old.getAttribute?.("name") === fresh.getAttribute?.("name");

  // What the person owns is left alone: typed text, open folds, and a form's key, which must
  // stay the same until the server has answered it, so that trying again cannot roll twice.
  function morph(old, fresh) {
    if (old.nodeType !== Node.ELEMENT_NODE) {
      if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
      return;
    }
    if (old.matches("[data-keep], textarea, input[name=key]")) return;
    const theirs = (name) => (name === "open" && old.nodeName === "DETAILS") || (name === "tabindex" && old === document.activeElement);
    for (const name of old.getAttributeNames()) {
      if (!fresh.hasAttribute(name) && !theirs(name)) old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value && !theirs(name)) old.setAttribute(name, value);
    }
    morphChildren(old, fresh);
  }

  function morphChildren(old, fresh) {
    const spare = [...old.childNodes];
    const wanted = [...fresh.childNodes].map((child) => {
      const index = spare.findIndex((each) => alike(each, child));
      if (index < 0) return child;
      const [match] = spare.splice(index, 1);
      morph(match, child);
      return match;
    });
    for (const node of spare) node.remove();
    // Moving a node takes the focus from it, so the others are arranged around the one that has it.
    const pivot = wanted.findIndex((node) => node.contains(document.activeElement));
    let cursor = old.firstChild;
    wanted.forEach((node, index) => {
      if (node === cursor || index === pivot) cursor = node.nextSibling;
      else old.insertBefore(node, cursor);
    });
  }

  // If what had the focus is gone, its nearest surviving part of the page takes it. That is never
  // another button, which a second press of Enter would set off.
  function keepingFocus(change) {
    const around = [];
    for (let node = document.activeElement; main.contains(node); node = node.parentElement) around.push(node);
    change();
    if (!around.length || around[0].isConnected) return;
    const heir = around.find((node) => node.isConnected && node.id);
    heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  }

  // Returns the body, or null after saying what is wrong.
  async function ask(url) {
    try {
      const response = await fetch(url, { headers, signal: AbortSignal.timeout(20000) });
      const body = await response.text();
      connection.textContent = response.ok ? "" : TROUBLE[response.status] || "The server is busy. Trying again…";
      return response.ok ? body : null;
    } catch {
      connection.textContent = "No connection. Trying again…";
      return null;
    }
  }

  let latest = 0;
  async function refresh() {
    if (!("live" in main.dataset)) return;
    const turn = ++latest;
    const html = await ask(location.href);
    if (html === null || turn !== latest) return;
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("main");
    localiseTimes(fresh);
    keepingFocus(() => morph(main, fresh));
    htmx.process(main);
    htmx.trigger(document.body, "refreshed");
  }

  async function poll() {
    if (!document.hidden) {
      const version = await ask(main.dataset.pulse);
      if (version !== null && version !== main.dataset.version) await refresh();
    }
    setTimeout(poll, POLL_MS);
  }

  localiseTimes(document);
  if (main.dataset.pulse) setTimeout(poll, POLL_MS);
  return { refresh, localiseTimes };
})();
