// One tap does one thing: a control takes no tap until it has been in its place long enough to have been aimed at.
// This watches the whole page, so nothing that changes it has to say so. The keyboard cannot miss, and is left alone.
"use strict";

// Longer than a slow double tap, and than it takes to stop a finger that is on its way down.
const SETTLE_MS = 600;

(() => {
  const CONTROLS = "a, button, summary, label, input, select, textarea";
  const COVERS = "#tray-body, .menu[open] > div";
  const FOLDED = "details:not([open]) > :not(summary)";
  const SENT = "input[type=hidden]:not([name=key], [name=csrfmiddlewaretoken])";

  // Each control on the screen: where it is, what it does, and since when.
  let inSight = new Map();

  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const near = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) < 2;

  // A button that stays put can still become another, as "Close the table" becomes "Open the table".
  function meaning(control) {
    const { textContent } = control.closest("#tray") ?? control;
    const form = control.matches("button") ? control.form : null;
    const sent = form && [control, ...form.querySelectorAll(SENT)].map((each) => each.value);
    return [textContent, control.href, control.ariaDisabled, form?.getAttribute("action"), sent];
  }

  // Whatever has moved, changed, appeared or been uncovered counts as new at `moment`.
  function look(moment) {
    const screen = new DOMRect(0, 0, innerWidth, innerHeight);
    const covers = [...document.querySelectorAll(COVERS)].map((cover) => [cover, cover.getBoundingClientRect()]);
    const before = inSight;
    inSight = new Map();
    for (const control of (document.querySelector("dialog[open]") ?? document).querySelectorAll(CONTROLS)) {
      const place = !control.closest(FOLDED) && control.getBoundingClientRect();
      if (!place || !overlap(place, screen)) continue;
      const under = covers.filter(([cover, box]) => !cover.parentElement.contains(control) && overlap(box, place));
      const state = JSON.stringify([meaning(control), under.map(([, box]) => box)]);
      const old = before.get(control);
      const same = old?.state === state && near(old.place, place);
      inSight.set(control, { place, state, since: Math.max(old?.since ?? -Infinity, same ? -Infinity : moment) });
    }
  }

  function lookAfresh() {
    inSight.clear();
    look(performance.now());
  }

  function guard(event) {
    const control = event.target.closest?.(CONTROLS);
    // A click that a key made has no count of presses.
    if (!control || !event.detail) return;
    const seen = inSight.get(control);
    if (document.readyState === "loading" || performance.now() - seen?.since < SETTLE_MS) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (seen && event.type === "click" && control.matches("a, button, summary")) {
      // It will not take the other half of a double tap either.
      seen.since = performance.now();
    }
  }

  // The press moves the focus or opens a list, and the click does the rest.
  for (const name of ["mousedown", "click"]) addEventListener(name, guard, true);
  // What people move by themselves is where they expect it.
  for (const name of ["scroll", "resize"]) addEventListener(name, () => look(-Infinity), true);
  addEventListener("hashchange", lookAfresh);
  addEventListener("pageshow", ({ persisted }) => persisted && lookAfresh());
  document.addEventListener("readystatechange", () => {
    if (document.readyState !== "interactive") return;
    lookAfresh();
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver(() => look(performance.now())).observe(document.body, everything);
  });
})();
