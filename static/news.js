// Marks a campaign's news on Home as seen, once every piece of it has been on the screen long enough to read.
// The server is told only as the person leaves, so that no refresh takes the news from under their eyes.
"use strict";

(() => {
  const SECONDS_TO_READ = 3;
  // What others did need not be unfolded, unless some of it concerns the person's own characters.
  const PIECES = ".unread, .more-news:not(.yours) > summary, .more-news.yours > .entries > li:not(.bookkeeping)";
  // How long each piece has been in view, by its campaign and words; and the forms to send, by their address.
  const [seconds, read] = [new Map(), new Map()];

  // Whether its last line is in the window, and is neither folded away nor covered.
  function inView(piece) {
    const { left, width, bottom } = piece.getBoundingClientRect();
    return piece.contains(document.elementFromPoint(left + width / 2, bottom - 8));
  }

  setInterval(() => {
    if (document.hidden) return;
    for (const form of document.querySelectorAll("form.looked")) {
      const times = [...form.closest(".campaign").querySelectorAll(PIECES)].map((piece) => {
        const key = form.action + piece.textContent;
        seconds.set(key, (seconds.get(key) ?? 0) + inView(piece));
        return seconds.get(key);
      });
      if (times.every((time) => time >= SECONDS_TO_READ)) read.set(form.action, new URLSearchParams(new FormData(form)));
    }
  }, 1000);

  function send() {
    for (const [address, fields] of read) navigator.sendBeacon(address, fields);
    read.clear();
  }
  addEventListener("pagehide", send);
  document.addEventListener("visibilitychange", () => document.hidden && send());
})();
