from django.urls import URLPattern, URLResolver, include, path

from campaigns.web.acting import act
from campaigns.web.pages import IN_CAMPAIGN
from yaosc_web.accounts import account_views, api, code_views, join_views, views

MEMBER = f"{IN_CAMPAIGN}members/<id:member_id>/"

account_pages = [
    path("login/", views.Login.as_view(), name="login"),
    path("logout/", views.Logout.as_view(), name="logout"),
    path("logout/sure/", views.logout_warning, name="logout_warning"),
    path("signup/", views.Signup.as_view(), name="signup"),
    path("forgotten/", views.ForgottenPassword.as_view(), name="password_reset"),
    path("reset/<uidb64>/<token>/", views.ResetPassword.as_view(), name="password_reset_confirm"),
    path("", account_views.account, name="account"),
    path("password/", account_views.change_password, name="password_change"),
    path("device/", code_views.add_device, name="device"),
    path("email/", account_views.change_email, name="email_change"),
    path("tokens/<int:token_id>/revoke/", account_views.revoke_token, name="token_revoke"),
    path("delete/", account_views.delete_account, name="account_delete"),
]

pages: list[URLPattern | URLResolver] = [
    path("accounts/", include(account_pages)),
    path("join/<slug:code>/", join_views.join, name="join"),
    # Short, since it is typed on a phone.
    path("code/", code_views.log_in_with_code, name="code"),
    path("code/<slug:code>/", code_views.log_in_with_code, name="code"),
    path(f"{MEMBER}code/", code_views.gms_code_page, name="member-code"),
    path(f"{MEMBER}code/new/", act(code_views.LetBackInForm), name="member-code-new"),
]

endpoints = [
    path(f"{MEMBER}code/", code_views.GmsCode.as_view()),
    path("tokens/", api.Tokens.as_view()),
    path("tokens/<int:token_id>/", api.OneToken.as_view()),
    path("account/", api.Account.as_view()),
    path("account/email/", api.EmailChange.as_view()),
    path("account/password/", api.PasswordChange.as_view()),
    path("account/delete/", api.AccountDeletion.as_view()),
]
