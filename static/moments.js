// Plays the discoveries, roadblocks and finishes that wait for a player, one by one, over the page.
// Each is fetched just before it is shown, and is marked as played only when the player moves on from it.
"use strict";

(() => {
  // How long the person must have left the page alone, and how long if they may be reading a result of their own.
  const [QUIET_MS, READING_MS, RETRY_MS] = [1500, 10000, 15000];
  const dialog = Object.assign(document.createElement("dialog"), { id: "moments" });
  dialog.setAttribute("aria-labelledby", "milestone-title");
  const card = () => dialog.querySelector("form");

  // The page's `data-moments` addresses that have nothing more to play, until the page is next refreshed.
  const spent = new Set();
  // What has been put away on this page, by key. It is sent with each request, in case an earlier one was lost.
  const played = new Set();
  let [touched, shownAt, timer, token, asking] = [-Infinity, 0, null, null, 0];

  // Returns the next card, null if there is none, or undefined if the server could not say.
  async function fetchCard(url) {
    const body = played.size ? new URLSearchParams({ csrfmiddlewaretoken: token, played: [...played].join(" ") }) : null;
    const request = { method: body ? "POST" : "GET", body, headers: { "HX-Request": "true" }, keepalive: true };
    const html = await fetch(url, { ...request, signal: AbortSignal.timeout?.(10000) })
      .then((response) => (response.ok ? response.text() : undefined))
      .catch(() => undefined);
    return html === undefined ? html : new DOMParser().parseFromString(html, "text/html").querySelector("form.played");
  }

  function show(fresh) {
    token = fresh.elements.csrfmiddlewaretoken.value;
    dialog.replaceChildren(fresh);
    if (!dialog.open) {
      document.body.append(dialog);
      dialog.showModal();
    }
    dialog.querySelector("#milestone-title").focus({ preventScroll: true });
    dialog.scrollTop = 0;
    shownAt = performance.now();
  }

  function isBusy() {
    const quiet = document.getElementById("tray-body").hasChildNodes() ? READING_MS : QUIET_MS;
    const typing = document.activeElement?.matches("input, textarea, select");
    return typing || document.querySelector("dialog[open], .menu[open], .htmx-request") || performance.now() - touched < quiet;
  }

  function lookIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(look, delay);
  }

  // Opens the dialog if something waits, and the person is looking and not in the middle of anything.
  async function look() {
    const urls = [...document.querySelectorAll("[data-moments]")].map((each) => each.dataset.moments);
    const url = urls.find((each) => !spent.has(each));
    if (!url || document.hidden || dialog.open) return;
    if (isBusy()) return lookIn(QUIET_MS / 3);
    const mine = ++asking;
    const fresh = await fetchCard(url);
    if (mine !== asking) return;
    if (fresh === null) spent.add(url);
    if (fresh && !isBusy() && !document.hidden) show(fresh);
    else lookIn(fresh === undefined ? RETRY_MS : 0);
  }

  // Brings the open card up to date: it may have been put away here or on another device, or undone.
  async function update() {
    const [old, mine] = [card(), ++asking];
    const fresh = await fetchCard(old.action);
    if (mine !== asking || !dialog.open) return;
    const putAway = played.has(old.dataset.shown.split(" ")[0]);
    if (fresh?.dataset.shown === old.dataset.shown) {
      if (fresh.dataset.later !== old.dataset.later) old.querySelector(".onward").replaceWith(fresh.querySelector(".onward"));
      old.dataset.later = fresh.dataset.later;
    } else if (fresh) show(fresh);
    else if (fresh === null || putAway) {
      dialog.replaceChildren();
      dialog.close();
    }
  }

  function putAway(keys) {
    for (const key of keys.split(" ")) played.add(key);
  }

  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    putAway(event.submitter.value);
    update();
  });

  // Escape, a phone's Back button, or a link: this card has been read, and the others wait until the page is
  // next loaded or refreshed.
  function leave() {
    const form = card();
    if (!form) return;
    putAway(form.dataset.shown);
    spent.add(form.getAttribute("action"));
    dialog.replaceChildren();
    return fetchCard(form.action);
  }
  dialog.addEventListener("close", () => {
    leave();
    dialog.remove();
    lookIn(0);
  });
  // Escape would otherwise also dismiss a result that lies under the dialog.
  dialog.addEventListener("keydown", (event) => event.key === "Escape" && event.stopPropagation());
  dialog.addEventListener("click", async (event) => {
    // taps.js guards only buttons, and here a link too may have appeared under a finger that was on its way down.
    if (event.detail && performance.now() - shownAt < SETTLE_MS) return event.preventDefault();
    const link = event.target.closest(".onward a");
    if (!link || event.ctrlKey || event.metaKey) return;
    // The next page would play it again, if it got there first.
    event.preventDefault();
    const marked = leave();
    dialog.close();
    await marked;
    location.assign(link.href);
  });

  for (const name of ["pointerdown", "keydown", "wheel", "touchmove"]) {
    addEventListener(name, () => (touched = performance.now()), { capture: true, passive: true });
  }
  const lookAgain = () => (!card() ? lookIn(0) : document.hidden || update());
  document.addEventListener("visibilitychange", lookAgain);
  addEventListener("focus", lookAgain);
  document.body.addEventListener("refreshed", () => {
    spent.clear();
    lookAgain();
  });
  look();
})();
