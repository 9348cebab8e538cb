// The tray that shows a result, the panel that holds a form, and a few small conveniences.
// Every form works without any of this.
"use strict";

const overlays = (() => {
  const [tray, trayBody, panel, panelAlert] = ["tray", "tray-body", "panel", "panel-alert"].map((id) =>
    document.getElementById(id),
  );
  const on = (name, handler) => document.body.addEventListener(name, handler);

  // Results may scroll, now or once the phone is turned, so the keyboard must reach the tray whenever it holds any.
  new MutationObserver(() => {
    trayBody.tabIndex = trayBody.hasChildNodes() ? 0 : -1;
    sizes.disconnect();
    for (const part of [trayBody, ...trayBody.children]) sizes.observe(part);
  }).observe(trayBody, { childList: true });

  // Phones hide their scroll bars, so the tray itself says when there is more of a result below.
  function showIfMore() {
    tray.classList.toggle("has-more", trayBody.scrollHeight - trayBody.scrollTop - trayBody.clientHeight > 12);
  }
  const sizes = new ResizeObserver(showIfMore);
  trayBody.addEventListener("scroll", showIfMore);

  function say(text, link) {
    const line = Object.assign(document.createElement("p"), { className: "complaint", textContent: `${text} ` });
    if (link) line.append(Object.assign(document.createElement("a"), link));
    (panel.open ? panelAlert : trayBody).replaceChildren(line);
  }

  function sayLoginExpired() {
    const href = `/accounts/login/?next=${encodeURIComponent(location.pathname + location.search)}`;
    say("Your login has expired, so this did nothing.", { href, textContent: "Log in again" });
  }

  const panelForm = () => (panel.open ? panel.querySelector("#panel-body > form") : null);

  // Shows a result whose reply was lost. It closes the panel, unless that holds words which have not been sent.
  function showLate(html) {
    if (!drafts.has(panelForm())) panel.close();
    htmx.swap(panel.open ? panelAlert : trayBody, html, { swapStyle: "innerHTML" });
    live.refresh();
  }

  // The link or button that opened the panel, or whose result is in the tray.
  let opener;
  function returnFocus() {
    const source = opener?.closest("details.menu")?.firstElementChild ?? opener;
    (source?.isConnected ? source : document.getElementById("main")).focus({ preventScroll: true });
  }

  function closeMenus(except) {
    for (const menu of document.querySelectorAll("details.menu[open]")) {
      if (menu.contains(except)) continue;
      if (menu.contains(document.activeElement)) menu.firstElementChild.focus({ preventScroll: true });
      menu.open = false;
    }
  }

  function dismissTray() {
    if (tray.contains(document.activeElement)) returnFocus();
    trayBody.replaceChildren();
  }

  // Returns the field to focus when a panel opens: the one named by `?open=`, or else the first. It skips a list that
  // has one choice, or that the link has already chosen from.
  function firstQuestion(form) {
    const fields = [...form.querySelectorAll("input:not([type=hidden]), select, textarea")];
    const asked = new URL(form.action).searchParams;
    const wanted = fields.find((field) => field.name === asked.get("open"));
    return wanted ?? fields.find((field) => !(field.options?.length === 1 || (field.options && asked.has(field.name))));
  }

  // Whether a conditional part of a form applies, as `ConditionalField.applies` decides it on the server: some field
  // that it names has one of the values given for that field, and itself applies.
  function applies(form, part) {
    if (!part) return true;
    const wanted = part.dataset.is.split("|");
    return part.dataset.when.split("|").some((name, place) => {
      const field = form.elements[name];
      const value = field.type !== "checkbox" ? field.value : field.checked ? "on" : "off";
      return wanted[place].split(" ").includes(value) && applies(form, (field.form ? field : field[0]).closest("[data-when]"));
    });
  }

  // Hides the fields that do not apply. Their inputs are unticked and made read-only, which the browser does not
  // validate, so a hidden one cannot block its form.
  function showRelevantFields(form) {
    for (const field of form.querySelectorAll("[data-when]")) {
      field.hidden = !applies(form, field);
      for (const input of field.querySelectorAll("input")) {
        input.readOnly = field.hidden;
        if (field.hidden && !("keepsTick" in input.dataset)) input.checked = false;
      }
    }
  }

  // Shows the sentence that the server wrote for the option that is chosen.
  function sayChoice(form) {
    const select = form.querySelector("[data-says]");
    if (select) form.querySelector("[data-said]").textContent = JSON.parse(select.dataset.says)[select.value];
  }
  const sayChoices = () => [...document.forms].forEach(sayChoice);
  addEventListener("pageshow", sayChoices);
  on("htmx:afterSwap", sayChoices);
  on("change", ({ target }) => target.form && sayChoice(target.form));

  // Turns on the browser's validation. A form with conditional fields is served without it, since only a script can
  // reveal a field that the browser objects to.
  function checkInBrowser() {
    for (const form of document.querySelectorAll("form[novalidate]")) {
      showRelevantFields(form);
      form.noValidate = false;
    }
  }
  addEventListener("pageshow", checkInBrowser);
  on("htmx:afterSwap", checkInBrowser);

  // A browser may know a zone by an older name, such as Asia/Calcutta, or not know a new zone at all.
  function browsersNameFor(timeZone) {
    try {
      return Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
    } catch {
      return null;
    }
  }

  function offerOwnZone(root) {
    const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const options = [...root.querySelectorAll("[data-own-zone] option")];
    const own =
      options.find(({ value }) => value === zone) ?? options.find(({ value }) => browsersNameFor(value) === zone);
    if (own) own.selected = true;
  }
  offerOwnZone(document);

  on("htmx:beforeRequest", ({ detail }) => {
    // Again leaves the tray where it is, under the finger.
    if (!detail.boosted || detail.elt.matches("#tray .again")) return;
    if (!panel.open) opener = detail.elt.querySelector("button:focus") ?? detail.elt.querySelector("button") ?? detail.elt;
    // The tray opens on the side of the screen away from the button, so that it can be tapped again.
    const low = !panel.open && detail.elt.getBoundingClientRect().top > innerHeight * 0.48;
    tray.classList.toggle("high", low);
  });

  on("htmx:beforeSwap", ({ detail }) => {
    const { xhr } = detail;
    const target = xhr.getResponseHeader("HX-Retarget");
    if (target) {
      detail.shouldSwap = true;
      if (target === "#tray-body") panel.close();
    } else if (xhr.status === 401) {
      sayLoginExpired();
    } else if (xhr.status >= 500 && detail.boosted && detail.requestConfig.verb === "post") {
      // It may have gone through all the same, which unanswered.js finds out.
    } else if (xhr.status >= 400 && detail.boosted) {
      say(`${xhr.status === 429 ? "That was too many requests at once." : "The server could not answer."} Try again in a moment.`);
    } else if (detail.boosted) {
      // Something between here and the server has answered in its place, such as a hotel's login page.
      detail.shouldSwap = false;
    }
  });

  on("htmx:afterSwap", ({ target, detail: { requestConfig } }) => {
    live.localiseTimes(target);
    offerOwnZone(target);
    if (target === trayBody) trayBody.scrollTop = 0;
    // The focus stays in the tray, but not on the new Again, where a key that is held down would keep rolling.
    if (target === trayBody && requestConfig?.elt.matches(".again")) trayBody.focus({ preventScroll: true });
    if (target.id !== "panel-body") return;
    panelAlert.replaceChildren();
    trayBody.replaceChildren();
    if (!panel.open) panel.showModal();
    live.refreshPanel();
    // Where there is something to read before the first field, reading starts at the title.
    const form = !target.querySelector(".entries, .options, #warnings, #id_rolls") && target.querySelector("form");
    const first = target.querySelector("[aria-invalid]") || (form && firstQuestion(form));
    panel.scrollTop = 0;
    (first || document.getElementById("panel-title")).focus();
    if (first?.type === "number") first.select();
  });

  on("htmx:afterRequest", ({ detail }) => {
    const form = detail.requestConfig.elt;
    if (!detail.boosted || detail.requestConfig.verb !== "post" || !detail.xhr.getResponseHeader("HX-Retarget")) return;
    if (detail.xhr.status === 200 && form.closest("details.menu")) closeMenus();
    live.refresh();
  });

  for (const name of ["htmx:sendError", "htmx:timeout"]) {
    on(name, ({ detail }) => detail.boosted && detail.requestConfig.verb === "get" && say("There is no connection. Try again when it is back."));
  }

  // Any tap or key skips to the end of a roll's moment.
  for (const name of ["pointerdown", "keydown"]) {
    addEventListener(name, () => {
      for (const moment of document.querySelectorAll(".moment")) {
        for (const animation of moment.getAnimations({ subtree: true })) animation.finish();
      }
    });
  }

  on("change", ({ target }) => target.form && showRelevantFields(target.form));

  // Until the GM changes it, the number of lessons follows the teacher: one, or from an NPC no end.
  on("change", ({ target }) => {
    const count = target.name === "teacher" && target.form.querySelector("[data-npcs]");
    if (!count || count.value !== count.defaultValue) return;
    count.value = count.defaultValue = count.dataset.npcs.split(" ").includes(target.value) ? "" : "1";
  });

  // A field that the browser finds invalid may be folded away.
  // A fold that a script has opened must not stay hidden inside a closed one.
  document.addEventListener("toggle", ({ target }) => {
    if (target.open && target.matches(".outer > .fold")) target.parentElement.open = true;
  }, true);
  document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

  // Text without its capitals and accents, as `search_key` gives it on the server.
  const PLAIN = {
    æ: "ae", œ: "oe", þ: "th", ß: "ss", ς: "σ", ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i",
    "‘": "'", "’": "'", "“": '"', "”": '"',
  };
  const searchKey = (text) =>
    text.normalize("NFKD").toLowerCase().replace(/\p{Mn}/gu, "").replace(/./gu, (letter) => PLAIN[letter] ?? letter);

  // A picker's search narrows its list, and its buttons tick or clear whoever is left in it.
  function pick({ target, type }) {
    const picker = target.closest(".picker:has(.joined)");
    if (!picker) return;
    const wanted = searchKey(picker.querySelector("[type=search]").value).split(/\s+/);
    for (const box of picker.querySelectorAll("[type=checkbox]")) {
      const row = box.closest("div");
      const name = searchKey(row.textContent);
      row.hidden = !wanted.every((word) => name.includes(word));
      if (type === "click" && target.dataset.tick && !row.hidden) box.checked = target.dataset.tick === "all";
    }
    picker.querySelector(".help").textContent = `${picker.querySelectorAll(":checked").length} ticked`;
  }
  on("input", pick);
  on("click", pick);
  on("keydown", (event) => event.key === "Enter" && event.target.matches(".picker [type=search]") && event.preventDefault());

  let typing;
  function filter(event) {
    const form = event.target.closest("form[data-filter]");
    if (!form) return;
    if (event.type === "submit") event.preventDefault();
    history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
    clearTimeout(typing);
    typing = setTimeout(live.refresh, 200);
  }
  on("input", filter);
  on("submit", filter);

  function addLine(button) {
    const line = button.previousElementSibling.cloneNode(true);
    for (const input of line.children) input.value = input.defaultValue = "";
    button.before(line);
    return line;
  }

  on("click", async ({ target }) => {
    closeMenus(target);
    if (target.closest("[data-close]")) {
      if (!panel.contains(target)) dismissTray();
      else if (mayDiscard()) panel.close();
    } else if (target.matches(".more-below")) {
      trayBody.scrollBy(0, trayBody.clientHeight * 0.6);
    } else if (target.closest("[data-print]")) {
      print();
    } else if (target.closest("[data-add-line]")) {
      addLine(target).firstElementChild.focus();
    } else if (target.dataset.copy) {
      document.getElementById(target.dataset.copy).select();
      // The newer clipboard API is refused over plain HTTP, which is what a home network has.
      if (document.execCommand("copy")) target.textContent = "Copied";
    }
  });

  // Asks before typed text in the panel is thrown away. A browser lets `cancel` be prevented only once in a row, so
  // that event is kept for a phone's Back button, and Escape is caught as a key press.
  function mayDiscard() {
    if (!drafts.has(panelForm())) return true;
    if (!confirm("Discard what you have typed?")) return false;
    drafts.forget(panelForm());
    return true;
  }
  panel.addEventListener("cancel", (event) => !event.cancelable || mayDiscard() || event.preventDefault());
  on("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing || !drafts.has(panelForm())) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (mayDiscard()) panel.close();
  });

  panel.addEventListener("close", () => {
    closeMenus();
    if (document.activeElement === document.body || panel.contains(document.activeElement)) returnFocus();
  });

  on("keydown", ({ key }) => {
    if (key !== "Escape" || panel.open) return;
    dismissTray();
    closeMenus();
  });

  return { say, sayLoginExpired, showLate, dismissTray, addLine };
})();
