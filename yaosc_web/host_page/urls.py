from django.urls import path

from yaosc_web.host_page import views

pages = [
    path("host/", views.host_page, name="host"),
    path("host/password-link/", views.password_link, name="host-password-link"),
    path("host/gm-link/", views.gm_link, name="host-gm-link"),
    path("host/mail/", views.try_mail, name="host-mail"),
    path("host/backups/", views.back_up_now, name="host-back-up"),
    path("host/backups/<slug:name>/", views.download_backup, name="host-download"),
    path("host/backups/<slug:name>/file/", views.backup_file, name="host-backup-file"),
    path("host/backups/<slug:name>/delete/", views.delete_backup, name="host-delete-backup"),
]
