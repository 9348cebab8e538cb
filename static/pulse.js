// Follows the server-sent events that say when the viewer's campaigns change, and calls `hear(status, versions)`. A
// browser opens only six connections to a site, so the tab that was shown last holds the one stream and tells the
// others. Hidden tabs hold none. Web Locks would be shorter, but a home network's plain HTTP has none.
"use strict";

function followPulse(url, hear) {
  // The server sends a heartbeat every 20 seconds. If no first event gets through, the page polls instead for a while.
  const [SILENCE_MS, FIRST_EVENT_MS, AGAIN_MS, STREAMLESS_MS] = [45000, 5000, 1500, 300000];
  const tabs = new BroadcastChannel("pulse");
  // Times are by the wall clock, which runs on while a phone sleeps.
  let [held, due, streamlessUntil] = [null, 0, 0];
  const listenIn = (ms) => (due = Date.now() + ms + Math.random() * 1000);

  function tell(status, versions) {
    listenIn(SILENCE_MS);
    tabs.postMessage({ status, versions });
    hear(status, versions);
  }

  function letGo() {
    held?.abort();
    held = null;
  }

  async function listen() {
    letGo();
    if (document.hidden) return;
    const mine = (held = Object.assign(new AbortController(), { since: Date.now() + Math.random() }));
    tabs.postMessage({ since: mine.since });
    listenIn(SILENCE_MS);
    const once = Date.now() < streamlessUntil;
    const giveUp = () => held === mine && ((streamlessUntil = Date.now() + STREAMLESS_MS), listen());
    const timer = once ? 0 : setTimeout(giveUp, FIRST_EVENT_MS);
    let status = 0;
    try {
      const response = await fetch(once ? `${url}?once` : url, { headers: { "HX-Request": "true" }, signal: mine.signal });
      if (!response.ok) status = response.status;
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = "", piece; response.ok && !(piece = await reader.read()).done; ) {
        const events = (rest + piece.value).split("\n\n");
        rest = events.pop();
        if (!events.length) continue;
        clearTimeout(timer);
        tell((status = 200), events.pop().replace("data:", ""));
      }
    } catch {
      // A stream that breaks off is simply opened again. Only failing at that is trouble.
    }
    clearTimeout(timer);
    if (held !== mine) return;
    if (status !== 200) tell(status);
    if (status !== 401) listenIn(AGAIN_MS);
  }

  function leave() {
    if (held) tabs.postMessage({ free: true });
    letGo();
  }

  tabs.onmessage = ({ data }) => {
    if ("status" in data) hear(data.status, data.versions);
    if (data.since > held?.since) letGo();
    if (!held) listenIn(data.free ? 0 : SILENCE_MS);
  };
  document.addEventListener("visibilitychange", () => (document.hidden ? leave() : listen()));
  addEventListener("pagehide", leave);
  addEventListener("online", listen);
  setInterval(() => Date.now() > due && listen(), 250);
  listen();
}
