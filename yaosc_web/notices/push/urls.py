from django.urls import path

from yaosc_web.notices.push import views

pages = [
    path("manifest.webmanifest", views.manifest, name="manifest"),
    # A service worker reaches only the paths under its own.
    path("service-worker.js", views.service_worker, name="service-worker"),
    path("offline/", views.offline_page, name="offline"),
    path("accounts/notifications/", views.notifications, name="notifications"),
    path("accounts/notifications/off/", views.notifications_off, name="notifications-off"),
]
