{% load static %}// Shows notifications, and a kind page when the site is out of reach. It keeps only that page.
"use strict";

// On localhost, other apps may have used this address, and their caches are not ours to read or delete.
const OURS = "yaosc-offline-";
const CACHE = `${OURS}{{ edition }}`;
const OFFLINE = "{% url 'offline' %}";
const KEPT = [OFFLINE, "{% static 'app.css' %}", "{% static 'icon.svg' %}"];

addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(KEPT)).then(() => skipWaiting()));
});

async function activate() {
  // A page is then asked for at once, while this script is still waking.
  await registration.navigationPreload.enable();
  for (const name of await caches.keys()) if (name.startsWith(OURS) && name !== CACHE) await caches.delete(name);
  await clients.claim();
}
addEventListener("activate", (event) => event.waitUntil(activate()));

// A proxy whose server is away answers 502, 503 or 504, and Cloudflare 520 to 530.
const fromProxy = ({ status, headers }) => status >= 502 && !headers.has("Refusal-Code");

async function orKept(asked, path) {
  const response = await asked.catch(() => Response.error());
  if (response.type !== "error" && !fromProxy(response)) return response;
  return (await caches.match(path, { cacheName: CACHE, ignoreVary: true })) ?? response;
}

// Forms, streams and a script's own requests are left to the browser.
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.mode === "navigate") {
    const page = event.preloadResponse.then((response) => response ?? fetch(request));
    event.respondWith(orKept(page, OFFLINE));
  } else if (KEPT.includes(new URL(request.url).pathname)) {
    event.respondWith(orKept(fetch(request), request.url));
  }
});

addEventListener("push", (event) => {
  const { title, body, url, tag } = event.data.json();
  const pictures = { icon: "{% static 'push/icon-192.png' %}", badge: "{% static 'push/badge.png' %}" };
  event.waitUntil(registration.showNotification(title, { body, tag, renotify: true, data: url, ...pictures }));
});

// Tells the server the browser's new address. If this fails, push.js does it on the next visit.
async function subscribeAgain() {
  const [url, headers] = ["{% url 'notifications' %}", { "HX-Request": "true" }];
  const site = await fetch(url, { headers });
  const { key, wanted } = site.ok ? await site.json() : {};
  if (!wanted) return;
  const manager = registration.pushManager;
  const subscription =
    (await manager.getSubscription()) ??
    (await manager.subscribe({ userVisibleOnly: true, applicationServerKey: key }));
  const { endpoint, keys } = subscription.toJSON();
  headers["X-CSRFToken"] = site.headers.get("X-CSRFToken");
  await fetch(url, { method: "POST", headers, body: new URLSearchParams({ endpoint, ...keys }) });
}
addEventListener("pushsubscriptionchange", (event) => event.waitUntil(subscribeAgain()));

// A window that shows another page is left alone, since it may hold something half typed.
async function show(url) {
  const showing = (await clients.matchAll()).find((each) => new URL(each.url).pathname === url.pathname);
  return showing ? showing.focus() : clients.openWindow(url.href);
}
addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(new URL(event.notification.data, location)));
});
