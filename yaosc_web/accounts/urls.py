from django.contrib.auth.views import LogoutView
from django.urls import path

from yaosc_web.accounts import account_views, api, views

pages = [
    path("login/", views.Login.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("signup/", views.Signup.as_view(), name="signup"),
    path("forgotten/", views.ForgottenPassword.as_view(), name="password_reset"),
    path("reset/<uidb64>/<token>/", views.ResetPassword.as_view(), name="password_reset_confirm"),
    path("", account_views.account, name="account"),
    path("password/", account_views.change_password, name="password_change"),
    path("email/", account_views.change_email, name="email_change"),
    path("tokens/<int:token_id>/revoke/", account_views.revoke_token, name="token_revoke"),
    path("delete/", account_views.delete_account, name="account_delete"),
]

endpoints = [
    path("tokens/", api.Tokens.as_view()),
    path("tokens/<int:token_id>/", api.OneToken.as_view()),
    path("account/", api.Account.as_view()),
    path("account/email/", api.EmailChange.as_view()),
    path("account/password/", api.PasswordChange.as_view()),
    path("account/delete/", api.AccountDeletion.as_view()),
]
