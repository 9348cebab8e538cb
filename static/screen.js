// Queues the shared screen's moments. Each new discovery, roadblock and finish has the screen to itself for long enough
// to be read, whatever is rolled meanwhile.
"use strict";

(() => {
  const [LEAST_MS, MS_A_WORD, MOST_MS, RETRY_MS] = [12000, 450, 90000, 3000];
  const spotlight = document.getElementById("spotlight");
  const screen = () => document.querySelector(".screen");
  const reached = () => screen()?.dataset.milestones.split(" ").filter(Boolean) ?? [];
  const url = screen().dataset.momentUrl;

  // What needs no playing: all that was there when this tab first opened the screen, and all that it has played since.
  const done = new Set(JSON.parse(sessionStorage.getItem(url)) ?? reached());
  const save = () => sessionStorage.setItem(url, JSON.stringify([...done]));
  let [queue, playing, timer] = [[], null, null];

  function countRest() {
    const rest = spotlight.querySelector("[data-rest]");
    if (rest) rest.textContent = queue.length ? `Next (${queue.length} more)` : "Carry on";
  }

  function stop() {
    clearTimeout(timer);
    playing = null;
    spotlight.replaceChildren();
  }

  function moveOn() {
    done.add(playing);
    save();
    stop();
    catchUp();
  }

  const atEnd = (page) => page.scrollTop + page.clientHeight >= page.scrollHeight - 2;

  // Shows a sign while there is more below. A picture that loads late may lengthen the page.
  function signMore(page, sign) {
    const update = () => (sign.hidden = atEnd(page));
    page.addEventListener("scroll", update);
    const sizes = new ResizeObserver(update);
    [page, ...page.children].forEach((each) => sizes.observe(each));
  }

  // A handout that is longer than the screen turns its pages, since nobody is at the keyboard.
  function read(page) {
    const words = page.textContent.trim().split(/\s+/).length * (page.clientHeight / page.scrollHeight);
    timer = setTimeout(() => {
      if (atEnd(page)) return moveOn();
      page.scrollBy(0, page.clientHeight * 0.8);
      read(page);
    }, Math.min(LEAST_MS + words * MS_A_WORD, MOST_MS));
  }

  async function play(key) {
    playing = key;
    const html = await fetch(`${url}?key=${key}`, { headers: { "HX-Request": "true" } })
      .then((response) => (response.ok ? response.text() : null))
      .catch(() => null);
    if (playing !== key) return;
    const card = new DOMParser().parseFromString(html ?? "", "text/html").querySelector(".spotlit");
    if (!card) {
      timer = setTimeout(() => (stop(), catchUp()), RETRY_MS);
      return;
    }
    spotlight.replaceChildren(card);
    countRest();
    signMore(card.querySelector(".page"), card.querySelector(".goes-on"));
    read(card.querySelector(".page"));
  }

  function catchUp() {
    const waiting = reached().filter((key) => !done.has(key));
    // Whatever is undone leaves the queue, and the screen. A hidden tab keeps its moment for later.
    if (document.hidden || !waiting.includes(playing)) {
      if (playing) queue.unshift(playing);
      stop();
    }
    queue = [...new Set([...queue, ...waiting])].filter((key) => waiting.includes(key) && key !== playing);
    if (!playing && queue.length && !document.hidden) play(queue.shift());
    countRest();
  }

  spotlight.addEventListener("click", ({ target }) => target.closest("[data-rest]") && moveOn());
  addEventListener("keydown", ({ key }) => playing && ["Escape", "ArrowRight"].includes(key) && moveOn());
  document.addEventListener("visibilitychange", catchUp);
  // A refresh changes the list, and a page that is no longer open to the viewer loses it.
  new MutationObserver(catchUp).observe(document.getElementById("main"), { childList: true });
  document.body.addEventListener("refreshed", catchUp);
  save();
  catchUp();
})();
