// Keeps a page up to date without disturbing the person who is using it.
"use strict";

const live = (() => {
  // After a refresh the page rests, so that a burst of changes is fetched once.
  const [REST_MS, RETRY_MS] = [400, 3000];
  const HALF_A_YEAR_MS = 182 * 24 * 3600 * 1000;
  const main = document.getElementById("main");
  const connection = document.getElementById("connection");
  const GONE = "This page is no longer open to you.";
  const CLOSED = { 401: "Your login has expired.", 403: GONE, 404: GONE };

  function localiseTimes(root) {
    for (const time of root.querySelectorAll("time")) {
      const format = "day" in time.dataset ? { month: "long" } : { month: "short", hour: "numeric", minute: "2-digit" };
      const moment = new Date(time.dateTime);
      const soon = "day" in time.dataset && moment - Date.now() < HALF_A_YEAR_MS;
      const year = soon || moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
      // What is still to come gets passed on to people elsewhere, so it names its zone.
      const timeZoneName = format.hour && moment > Date.now() + 60000 ? "short" : undefined;
      time.textContent = moment.toLocaleString([], { day: "numeric", ...format, year, timeZoneName });
    }
  }

  const alike = (old, fresh) => old.nodeName === fresh.nodeName && old.id === fresh.id && old.getAttribute?.("name") === fresh.getAttribute?.("name");

  // Patches an old node to match a fresh one. Typed text, open folds and the focus are left alone.
  function morph(old, fresh) {
    if (old.nodeType !== Node.ELEMENT_NODE) {
      if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
      return;
    }
    if (old.matches("[data-keep], textarea")) return;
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

  // Runs `change`. If that removes the focused element, its nearest surviving ancestor takes the focus, and never
  // another button, which a second press of Enter would set off.
  function keepingFocus(change, root = main) {
    const around = [];
    for (let node = document.activeElement; root.contains(node); node = node.parentElement) around.push(node);
    change();
    if (!around.length || around[0].isConnected) return;
    const heir = around.find((node) => node.isConnected && node.id);
    heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  }

  // Shows or clears the notice about the connection. Status 0 is no answer at all.
  function report(status) {
    const trouble = status ? "The server is busy. Trying again…" : "No connection. Trying again…";
    const words = status === 200 || CLOSED[status] ? "" : trouble;
    if (connection.textContent !== words) connection.textContent = words;
  }

  function show(html) {
    const fresh = new DOMParser().parseFromString(html, "text/html");
    localiseTimes(fresh);
    document.title = fresh.title;
    const masthead = document.querySelector(".masthead");
    if (masthead) morph(masthead, fresh.querySelector(".masthead"));
    keepingFocus(() => morph(main, fresh.getElementById("main")));
    htmx.process(main);
    htmx.trigger(document.body, "refreshed");
    refreshPanel();
  }

  // The results on show, in the tray or at the head of the page. Each refresh asks whether their entries still stand.
  const results = () => [...document.querySelectorAll("[data-entries]")];
  const entriesOf = (result) => result.dataset.entries.trim().split(" ");

  // Puts word of an undo in the place of its result, as `as_it_stands` does on the server.
  function withdrawResults(headers) {
    const undone = headers.get("Undone-Entries")?.split(" ") ?? [];
    for (const result of results()) {
      const gone = entriesOf(result).map((id) => undone.includes(id));
      if (!gone.includes(true) || !result.isConnected) continue;
      const words = JSON.parse(headers.get("Undone-Words"))[gone.includes(false) ? "some" : "all"];
      const textContent = `${result.dataset.headline}. ${words}`;
      const box = result.parentElement;
      if (box.contains(document.activeElement)) main.focus({ preventScroll: true });
      box.replaceChildren(Object.assign(document.createElement("p"), { className: "said", textContent }));
    }
  }

  // Refreshes an open panel that lists what can be done now. A form in a panel is not refreshed: its terms stay as they
  // were read, and the server refuses it if they have changed.
  let panelRequest;
  async function refreshPanel() {
    const part = document.querySelector("#panel[open] [data-live-from]");
    if (!part || !main.dataset.versions || main.dataset.versions.split(/\s+/).includes(part.dataset.version)) return;
    panelRequest?.abort();
    const mine = (panelRequest = new AbortController());
    const [status, html] = await get(part.dataset.liveFrom, { "HX-Boosted": "true", "Live-Refresh": "true" }, mine);
    if (panelRequest !== mine || !part.isConnected) return;
    if (status === 200) {
      keepingFocus(() => morph(part, new DOMParser().parseFromString(html, "text/html").getElementById(part.id)), part);
      htmx.process(part);
    } else if (CLOSED[status]) part.replaceChildren(CLOSED[status]);
    else setTimeout(refreshPanel, RETRY_MS);
  }

  async function get(url, headers, controller) {
    const timer = setTimeout(() => controller.abort(), 60000);
    const answer = await fetch(url, { headers: { "HX-Request": "true", ...headers }, signal: controller.signal })
      .then(async (response) => [response.status, await response.text(), response.headers])
      .catch(() => [0]);
    clearTimeout(timer);
    return answer;
  }

  // Empties a page that the viewer may no longer see. If it opens to them again, the next refresh brings it back.
  function clear(status) {
    const make = (tag, properties, ...children) => {
      const element = Object.assign(document.createElement(tag), properties);
      element.append(...children);
      return element;
    };
    const login = `/accounts/login/?next=${encodeURIComponent(location.pathname + location.search)}`;
    const [href, words] = status === 401 ? [login, "Log in again"] : ["/", "Go to your campaigns"];
    const link = make("p", {}, make("a", { href, className: "button primary" }, words));
    const sheet = make("section", { className: "sheet narrow", role: "alert" }, make("h1", {}, CLOSED[status]), link);
    document.getElementById("panel").close();
    for (const id of ["panel-body", "tray-body"]) document.getElementById(id).replaceChildren();
    for (const each of document.querySelectorAll(".masthead :is(.where, .tabs), .flashes")) each.remove();
    keepingFocus(() => main.replaceChildren(make("div", { id: "closed", className: "column" }, sheet)));
    document.title = "YAOSC Downtime";
  }

  // Picks out the versions that this page depends on. Each is written CAMPAIGN:VERSION, and `data-live` is their
  // prefix.
  const ours = (versions) => versions.split(/\s+/).filter((each) => each && each.startsWith(main.dataset.live)).sort().join(" ");
  // What has been heard and not yet acted on, and the refresh that is under way or resting.
  let [heard, busy] = [null, null];

  async function refresh({ unasked = false } = {}) {
    if (!("live" in main.dataset)) return;
    busy?.abort();
    const [mine, sought] = [(busy = new AbortController()), heard];
    heard = null;
    const shown = results().flatMap(entriesOf).join(" ");
    const asking = { ...(unasked && { "Live-Refresh": "true" }), ...(shown && { "Shown-Entries": shown }) };
    const [status, html, headers] = await get(location.href, asking, mine);
    if (!("live" in main.dataset)) return;
    if (busy !== mine) return;
    const failed = status !== 200 && !CLOSED[status];
    setTimeout(() => busy === mine && ((busy = null), catchUp()), failed ? RETRY_MS : REST_MS);
    report(status);
    if (status === 200) {
      withdrawResults(headers);
      show(html);
    } else if (failed) heard ??= sought;
    else {
      clear(status);
      main.dataset.versions = sought ?? "";
    }
  }

  function catchUp() {
    if (heard === null || busy || document.hidden) return;
    if (ours(heard) === ours(main.dataset.versions)) heard = null;
    else refresh({ unasked: true });
  }

  localiseTimes(document);
  if (main.dataset.pulse) {
    followPulse(main.dataset.pulse, (status, versions) => {
      report(status);
      if (status === 401 && !document.getElementById("closed")) {
        clear(status);
        main.dataset.versions = "";
      }
      if (status !== 200) return;
      heard = versions;
      catchUp();
    });
  }
  return { refresh, refreshPanel, localiseTimes };
})();
