// Remembers each form that has been sent and not answered, asks the server what became of it, and shows that.
//
// Asking changes nothing, so "not yet" is never final: the request may still be on its way. Whatever is next sent to
// the same path therefore takes the same idempotency key, and of the two only the first to arrive is done.
"use strict";

const unanswered = (() => {
  const MINUTE_MS = 60 * 1000;
  // How often it asks, for how long it keeps on once the answer is "not yet", and when a request can no longer arrive.
  const [ASK_EVERY_MS, KEEP_ASKING_MS, GIVE_UP_MS] = [3000, 5 * MINUTE_MS, 60 * MINUTE_MS];
  // One record for each path, with no word of what was sent. The server keeps a result for 30 days.
  const store = openStore("unanswered", 28);
  // What this page has sent, by path. Another tab may clear the store, and this one must still show what happened.
  const sentHere = new Map();

  function records() {
    const own = [...sentHere.values()].map(({ record }) => record).filter(({ account }) => account === currentAccount());
    return [...own, ...store.all().filter(({ id }) => !sentHere.has(id))];
  }

  function forget({ id, key }) {
    if (store.get(id)?.key === key) store.remove(id);
    if (sentHere.get(id)?.record.key === key) sentHere.delete(id);
  }

  // Call just before a form is sent. `finish` may take over from showing the result, by returning true.
  function begin(form, finish, key = randomId()) {
    const id = addressOf(form).pathname;
    const earlier = records().find((each) => each.id === id);
    const record = {
      id,
      account: currentAccount(),
      at: Date.now(),
      key: earlier?.key ?? key,
      draft: earlier?.draft ?? drafts.markOf(form),
      resent: Boolean(earlier),
      told: false,
    };
    const sending = { record, finish, waiting: true };
    store.put(record);
    sentHere.set(id, sending);

    function keepAsking(told) {
      [sending.waiting, record.told] = [false, told];
      store.put(record);
      ask();
    }
    return {
      key: record.key,
      done: () => (forget(record), drafts.forget(form)),
      refused() {
        if (!earlier) return forget(record);
        // Only an earlier request with this key can still have been done.
        record.resent = earlier.resent;
        keepAsking(true);
      },
      // The server has said what is wrong, but may have saved it first.
      failed: () => keepAsking(true),
      lost() {
        overlays.say("The connection was lost. As soon as it is back, you will see whether this went through.");
        keepAsking(false);
      },
    };
  }

  // The server's status and its words for the result: 200 if it was done, 204 if not yet, and 0 for no answer.
  function outcomeOf({ key, account }) {
    const url = `${document.querySelector(".masthead").dataset.outcome}?${new URLSearchParams({ key, account })}`;
    return fetch(url, { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout?.(15000) })
      .then(async (response) => [response.status, await response.text()])
      .catch(() => [0]);
  }

  // A connection often comes back just as the player reloads. A result that the old page had barely shown is shown
  // again by the new one. It is no longer a record, so the next form takes a key of its own.
  const [GLIMPSED, GLIMPSE_MS] = ["yaosc:glimpsed", 2000];
  const shown = [];
  addEventListener("pagehide", () => {
    const glimpsed = shown.filter(({ at }) => Date.now() - at < GLIMPSE_MS);
    if (glimpsed.length) sessionStorage.setItem(GLIMPSED, JSON.stringify(glimpsed));
  });
  addEventListener("pageshow", async () => {
    const glimpsed = JSON.parse(sessionStorage.getItem(GLIMPSED)) ?? [];
    sessionStorage.removeItem(GLIMPSED);
    if (performance.getEntriesByType("navigation")[0]?.type !== "reload") return;
    const outcomes = await Promise.all(glimpsed.filter(({ account }) => account === currentAccount()).map(outcomeOf));
    const results = outcomes.map(([status, html]) => (status === 200 ? html : "")).join("");
    if (results) overlays.showLate(results);
  });

  function wentThrough(record, html) {
    if (sentHere.get(record.id)?.finish(record)) return "";
    forget(record);
    shown.push({ key: record.key, account: record.account, at: Date.now() });
    if (!drafts.settle(record.draft)) return html;
    const words = record.resent
      ? "It was saved only once. Check which words were saved before you send it again."
      : "What you typed afterwards is not saved.";
    return `${html}<p class="small">${words}</p>`;
  }

  function notYet(record) {
    const [age, told] = [Date.now() - record.at, record.told];
    record.told = true;
    if (age > GIVE_UP_MS) forget(record);
    else if (store.get(record.id)?.at === record.at) store.put(record);
    if (told) return;
    const when = new Date(record.at).toLocaleString([], { weekday: "long", hour: "numeric", minute: "2-digit" });
    const what = age < MINUTE_MS ? "What you just sent" : `What you sent on ${when}`;
    overlays.say(`${what} has not gone through. You can send it again: nothing is done twice.`);
  }

  let asking = false;
  async function ask(wanted = () => true) {
    if (asking || document.hidden) return;
    asking = true;
    const isOpen = ({ id, at }) => !sentHere.get(id)?.waiting && records().some((each) => each.id === id && each.at === at);
    const asked = records().filter(isOpen).filter(wanted);
    const outcomes = await Promise.all(asked.map(outcomeOf));
    asking = false;
    let results = "";
    asked.forEach((record, index) => {
      const [status, html] = outcomes[index];
      if (!isOpen(record)) return;
      if (status === 200) results += wentThrough(record, html);
      else if (status === 204) notYet(record);
    });
    if (results) overlays.showLate(results);
  }

  // What a tab that is still open has just sent is left to that tab, unless this one is loaded or turned to.
  const opened = Date.now();
  const isOurs = ({ id, at }) => sentHere.has(id) || at <= opened;
  setInterval(() => ask((each) => isOurs(each) && (!each.told || Date.now() - each.at < KEEP_ASKING_MS)), ASK_EVERY_MS);
  document.addEventListener("refreshed", () => ask(isOurs));
  for (const name of ["pageshow", "online", "visibilitychange"]) addEventListener(name, () => ask());
  return { begin };
})();
