{% load static %}// Shows notifications, and a kind page when the site is out of reach. It keeps only that page.
"use strict";

const CACHE = "offline-{{ edition }}";
const OFFLINE = "{% url 'offline' %}";
const KEPT = [OFFLINE, "{% static 'app.css' %}", "{% static 'icon.svg' %}"];

addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(KEPT)).then(() => skipWaiting()));
});

async function activate() {
  // A page is then asked for at once, while this script is still waking.
  await registration.navigationPreload.enable();
  for (const name of await caches.keys()) if (name !== CACHE) await caches.delete(name);
  await clients.claim();
}
addEventListener("activate", (event) => event.waitUntil(activate()));

// Forms, streams and a script's own requests are left to the browser.
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.mode === "navigate") {
    const page = event.preloadResponse.then((response) => response ?? fetch(request));
    event.respondWith(page.catch(() => caches.match(OFFLINE, { ignoreVary: true })));
  } else if (KEPT.includes(new URL(request.url).pathname)) {
    event.respondWith(fetch(request).catch(() => caches.match(request, { ignoreVary: true })));
  }
});

addEventListener("push", (event) => {
  const { title, body, url, tag } = event.data.json();
  const pictures = { icon: "{% static 'push/icon-192.png' %}", badge: "{% static 'push/badge.png' %}" };
  event.waitUntil(registration.showNotification(title, { body, tag, renotify: true, data: url, ...pictures }));
});

// A window that shows another page is left alone, since it may hold something half typed.
async function show(url) {
  const showing = (await clients.matchAll()).find((each) => new URL(each.url).pathname === url.pathname);
  return showing ? showing.focus() : clients.openWindow(url.href);
}
addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(new URL(event.notification.data, location)));
});
