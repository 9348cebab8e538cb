// Sends every form that posts, so that none ends on the browser's error page, and tells unanswered.js how each went.
// A button or a panel goes through htmx. A form that leads to another page is fetched here.
"use strict";

(() => {
  const on = (name, handler) => document.addEventListener(name, handler);
  const main = document.getElementById("main");

  // When each form's result was shown. A press that comes too soon after that is taken for a double tap, and ignored.
  const shownAt = new WeakMap();
  const justShown = (form) => performance.now() - shownAt.get(form) < SETTLE_MS;

  // The handlers for a form with no idempotency key, such as the one that logs in, which is harmless to send twice.
  const WITHOUT_RECEIPT = {
    done() {},
    refused() {},
    failed() {},
    lost: () => overlays.say("The connection was lost. Try again when it is back."),
  };
  const begin = (form, ...more) => (currentAccount() && keyField(form) ? unanswered.begin(form, ...more) : WITHOUT_RECEIPT);

  const underWay = new WeakMap();

  on("htmx:configRequest", (event) => {
    const { boosted, verb, elt: form, parameters } = event.detail;
    if (!boosted || verb !== "post") return;
    if (justShown(form)) return event.preventDefault();
    const request = begin(form, () => void shownAt.set(form, performance.now()));
    if (request.key) parameters.key = request.key;
    underWay.set(form, request);
  });

  // Listen on the request itself, since the form may have left the page by the time that it is answered.
  on("htmx:beforeSend", ({ detail: { xhr, elt: form } }) => {
    const request = underWay.get(form);
    xhr.addEventListener("readystatechange", () => {
      if (!request || xhr.readyState !== xhr.DONE) return;
      const ours = xhr.getResponseHeader("HX-Retarget") ?? xhr.getResponseHeader("HX-Redirect");
      if (xhr.status === 200 && ours) {
        request.done();
        shownAt.set(form, performance.now());
        form.reset();
      } else if (xhr.status >= 400 && xhr.status < 500) request.refused();
      else if (ours) request.failed();
      else request.lost();
    });
  });

  function showPage(page, url) {
    document.title = page.title;
    document.querySelector(".flashes")?.remove();
    main.before(...page.querySelectorAll(".flashes"));
    for (const form of page.querySelectorAll("main form:not([action])")) form.setAttribute("action", url);
    for (const part of page.querySelectorAll("main [data-keep][id]")) part.replaceWith(document.getElementById(part.id) ?? part);
    delete main.dataset.live;
    main.replaceChildren(...page.getElementById("main").childNodes);
    overlays.dismissTray();
    htmx.process(main);
    htmx.trigger(main, "htmx:afterSwap");
    scrollTo(0, 0);
    (main.querySelector("[aria-invalid]") ?? main).focus();
  }

  function goTo(address) {
    const url = new URL(address, location.href);
    const samePage = url.pathname + url.search === location.pathname + location.search;
    location.assign(url);
    if (samePage && url.hash) location.reload();
  }

  const contentOf = (form) => JSON.stringify([...new FormData(form)]);
  // The key and content of each form that went through and is still on its page. Sent as it is, it takes that key again.
  const wentThrough = new WeakMap();

  // Posts a form, and shows the reply. If the reply is lost and the form turns out to have gone through, `mayRepeat`
  // lets it be sent once more, to get to the page that it leads to.
  async function send(form, button, mayRepeat = true) {
    const [fields, content, upload] = [new FormData(form), contentOf(form), form.querySelector("[type=file]")];
    if (button?.name) fields.append(button.name, button.value);
    const finish = ({ key, resent }) => {
      const repeat = mayRepeat && !resent && !upload && form.isConnected && contentOf(form) === content;
      if (repeat) send(form, button, false);
      else if (!upload) wentThrough.set(form, { key, content });
      return repeat;
    };
    const done = wentThrough.get(form);
    const request = begin(form, finish, done?.content === content ? done.key : undefined);
    if (request.key) fields.set("key", request.key);
    const url = button?.hasAttribute("formaction") ? button.formAction : addressOf(form).href;
    form.classList.add("sending");
    const [response, html] = await fetch(url, {
      method: "POST",
      headers: { "Page-Form": "true" },
      body: upload ? fields : new URLSearchParams(fields),
      signal: upload ? null : AbortSignal.timeout?.(60000),
    })
      .then(async (response) => [response, await response.text()])
      .catch(() => []);
    if (response?.headers.has("HX-Redirect")) {
      request.done();
      return goTo(response.headers.get("HX-Redirect"));
    }
    form.classList.remove("sending");
    const page = new DOMParser().parseFromString(html ?? "", "text/html");
    // An error page is shown as a message, so that the form stays as it was typed.
    const problem = page.getElementById("problem");
    if (response?.status === 401) overlays.sayLoginExpired();
    else if (problem) overlays.say(problem.textContent);
    else if (page.querySelector("main#main + #connection")) showPage(page, url);
    else return request.lost();
    if (response.status >= 500) request.failed();
    else request.refused();
  }

  on("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
    event.preventDefault();
    if (!form.matches(".sending")) send(form, event.submitter);
  });
  addEventListener("pageshow", () => document.querySelector("form.sending")?.classList.remove("sending"));
})();
