// Installs the service worker, and works the switch for notifications on the pages that have one.
"use strict";

(() => {
  // Over plain HTTP a browser has no service workers.
  navigator.serviceWorker?.register(document.currentScript.dataset.worker).catch(() => {});

  const form = document.getElementById("notifications");
  if (!form) return;
  const invitation = "invitation" in form.dataset;
  const DECLINED = "notifications-declined";
  class Refusal extends Error {}

  function show(state, words = "") {
    const quiet = invitation && localStorage.getItem(DECLINED);
    for (const part of form.querySelectorAll("[data-state]")) part.hidden = quiet || part.dataset.state !== state;
    Object.assign(form.querySelector("[data-said]"), { textContent: words, hidden: !words });
  }

  async function ask(url, fields) {
    const body = fields && new URLSearchParams({ ...Object.fromEntries(new FormData(form)), ...fields });
    const response = await fetch(url, { method: body ? "POST" : "GET", body, headers: { "HX-Request": "true" } });
    if (response.ok) return response;
    const explained = response.headers.get("Content-Type") === "application/json";
    throw new Refusal(explained ? (await response.json()).detail : "That did not work. Reload the page and try again.");
  }

  const pushManager = async () => (await navigator.serviceWorker.ready).pushManager;
  const unsubscribe = async () => (await (await pushManager()).getSubscription())?.unsubscribe();

  async function subscribe() {
    const manager = await pushManager();
    const subscription =
      (await manager.getSubscription()) ??
      (await manager.subscribe({ userVisibleOnly: true, applicationServerKey: (await (await ask(form.action)).json()).key }));
    const { endpoint, keys } = subscription.toJSON();
    await ask(form.action, { endpoint, ...keys });
  }

  const choices = {
    async on() {
      // First of all, since a browser asks only in answer to a tap.
      const permission = await Notification.requestPermission();
      if (permission !== "granted") return show(permission === "denied" ? "blocked" : "off");
      // An old subscription may be bound to another key, or hold what was meant for another login.
      await unsubscribe();
      await subscribe();
      show("on", invitation ? "Notifications are on for this device. You can turn them off under Account." : "");
    },
    async off() {
      await ask(form.dataset.off, {});
      localStorage.setItem(DECLINED, "yes");
      show("off");
      await unsubscribe();
    },
    decline() {
      localStorage.setItem(DECLINED, "yes");
      show("off", "You can turn them on later, under Account.");
    },
  };

  form.addEventListener("click", async ({ target }) => {
    if (!target.matches("button")) return;
    target.disabled = true;
    try {
      await choices[target.value]();
    } catch (error) {
      const lost = "The site or this browser's push service could not be reached. Try again later.";
      show(target.value === "on" ? "off" : "on", error instanceof Refusal ? error.message : lost);
    }
    target.disabled = false;
  });

  if (!("PushManager" in window)) {
    // Only an iPhone or iPad has `standalone`, and it keeps notifications for the sites on its Home Screen.
    show(navigator.standalone === false ? "install" : "unable");
  } else if ("wanted" in form.dataset && Notification.permission === "granted") {
    show("on");
    // A browser may have been given a new address since the server last heard of it.
    subscribe().catch(() => invitation || show("off"));
  } else {
    show(Notification.permission === "denied" ? "blocked" : "off");
  }
})();
