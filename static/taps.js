// Guards against stray taps. A button that acts ignores taps, and looks faint, until it has been in its place long
// enough to have been aimed at. Links, tabs and fields never wait, and neither does the keyboard, which cannot miss.
// This watches the whole page, so nothing that changes it has to say so.
"use strict";

// Longer than a slow double tap, and than it takes to stop a finger that is on its way down.
const SETTLE_MS = 600;

(() => {
  // The tray's button is among them because it throws a result away.
  const ACTS = "form[method=post] button:is(:not([type=button]), [value]), #tray > .close";
  const COVERS = "#tray-body, .menu[open] > div";
  const FOLDED = "details:not([open]) > :not(summary)";
  const SENT = "input[type=hidden]:not([name=key], [name=csrfmiddlewaretoken])";

  const [FAINT, NOT_YET] = [{ opacity: 0.4 }, { outline: "2px dashed var(--accent)", outlineOffset: "2px" }];
  const FINGER_PX = 24;
  const root = document.documentElement;

  // Each such button on the screen: where it is, what it does, and since when.
  let inSight = new Map();
  // The last tap that one of them accepted.
  let taken;

  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const near = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) < 2;

  // What a button says and sends. One that stays put can still change, as "Close the table" becomes "Open the table".
  function meaning(control) {
    const { textContent } = control.closest("#tray") ?? control;
    const { form } = control;
    const sent = form && [control, ...form.querySelectorAll(SENT)].map((each) => each.value);
    return [textContent, control.ariaDisabled, form?.getAttribute("action"), sent];
  }

  // Makes a button faint. It uses an animation, since both this script and live.js watch for changes to the markup.
  function makeWait(control, moment) {
    control.animate([FAINT, { ...FAINT, offset: 0.85 }], SETTLE_MS);
    return moment;
  }

  // Records the buttons in sight. Any that has moved, changed, appeared or been uncovered counts as new at `moment`.
  function look(moment) {
    const screen = new DOMRect(0, 0, innerWidth, innerHeight);
    const covers = [...document.querySelectorAll(COVERS)].map((cover) => [cover, cover.getBoundingClientRect()]);
    const before = inSight;
    inSight = new Map();
    for (const control of (document.querySelector("dialog[open]") ?? document).querySelectorAll(ACTS)) {
      const place = !control.closest(FOLDED) && control.getBoundingClientRect();
      if (!place || !overlap(place, screen)) continue;
      const under = covers.filter(([cover, box]) => !cover.parentElement.contains(control) && overlap(box, place));
      const state = JSON.stringify([meaning(control), under.map(([, box]) => box)]);
      const old = before.get(control);
      const same = old?.state === state && near(old.place, place);
      const since = same || moment === -Infinity ? (old?.since ?? -Infinity) : makeWait(control, moment);
      inSight.set(control, { place, state, since });
    }
  }

  function lookAfresh() {
    inSight.clear();
    look(performance.now());
  }

  function guard(event) {
    // A click from the keyboard has a `detail` of 0.
    if (!event.detail) return;
    const [control, now] = [event.target.closest?.(ACTS), performance.now()];
    const seen = inSight.get(control);
    const early = control && (root.matches(".loading") || now - seen?.since < SETTLE_MS);
    // The other half of a double tap is not aimed at whatever the first half has put under the finger.
    const echo = now - taken?.at < SETTLE_MS && Math.hypot(event.x - taken.x, event.y - taken.y) < FINGER_PX;
    if (early || echo) {
      event.preventDefault();
      event.stopImmediatePropagation();
      control?.animate([NOT_YET, NOT_YET], SETTLE_MS / 2);
    } else if (seen && event.type === "click") {
      seen.since = makeWait(control, now);
      taken = control.form && { at: now, x: event.x, y: event.y };
    }
  }

  // The press moves the focus, and the click does the rest.
  for (const name of ["mousedown", "click"]) addEventListener(name, guard, true);
  // Scrolling and resizing make no button wait, since the person expects it to move.
  for (const name of ["scroll", "resize"]) addEventListener(name, () => look(-Infinity), true);
  addEventListener("hashchange", lookAfresh);
  addEventListener("pageshow", ({ persisted }) => persisted && lookAfresh());
  // Until the other scripts have run, nothing would remember a form that was sent.
  root.classList.add("loading");
  document.addEventListener("DOMContentLoaded", () => {
    root.classList.remove("loading");
    lookAfresh();
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver(() => look(performance.now())).observe(document.body, everything);
  });
})();
