// The parts of the host's check that only a browser can make: its own address, its clock, and the stream.
"use strict";

(() => {
  const [FIRST_EVENT_MS, STAYS_OPEN_MS, MOST_DRIFT_MS] = [5000, 1000, 120000];
  const { address, stream } = document.getElementById("checks").dataset;

  function show(id, state, found, advice = "") {
    const line = document.getElementById(`check-${id}`);
    line.className = state;
    line.querySelector(".state").textContent = state[0].toUpperCase() + state.slice(1);
    line.querySelector(".found").textContent = found;
    line.querySelector(".advice").textContent = advice;
  }

  // Behind a proxy, the server cannot know what was typed into the address bar.
  function checkAddress() {
    if (!address || address === location.origin) return;
    const advice = `Open ${address} instead. If that is wrong, change YAOSC_PUBLIC_URL and restart.`;
    show("address", "fault", `You came to ${location.origin}, but invites lead to ${address}.`, advice);
    if (location.protocol === "https:") return;
    show("https", "fault", "This page came unencrypted.", "Have the proxy send http to https, and let only it reach the port.");
  }

  function checkClock() {
    const drift = Math.abs(new Date(document.querySelector("#check-clock time").dateTime) - Date.now());
    if (drift < MOST_DRIFT_MS) return show("clock", "fine", "The server's clock agrees with this device's.");
    const found = `The server's clock and this device's are ${Math.round(drift / 60000)} minutes apart.`;
    show("clock", "fault", found, "If this device is right, turn on automatic time on the server. Ticks and links go by it.");
  }

  async function checkStream() {
    show("stream", "note", "Trying them…");
    const trial = new AbortController();
    const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms, null));
    const opening = fetch(stream, { headers: { "HX-Request": "true" }, signal: trial.signal }).then(async (response) => {
      const reader = response.body.getReader();
      return response.ok && !(await reader.read()).done ? reader : null;
    });
    const reader = await Promise.race([opening.catch(() => null), after(FIRST_EVENT_MS)]);
    const ended = reader && (await Promise.race([reader.read().then(({ done }) => done, () => true), after(STAYS_OPEN_MS)]));
    trial.abort();
    const slower = "so pages ask every two seconds instead.";
    if (!reader) show("stream", "fault", `The stream of changes is held back, ${slower}`, `Turn off the proxy's buffering for ${stream}.`);
    else if (ended) show("stream", "fault", `The stream of changes is cut short, ${slower}`, `Run the site with its serve command, and have any proxy keep ${stream} open.`);
    else show("stream", "fine", "A roll shows on every open page at once.");
  }

  checkAddress();
  checkClock();
  checkStream();
})();
