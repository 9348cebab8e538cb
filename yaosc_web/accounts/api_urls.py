from django.urls import path

from yaosc_web.accounts import api

urlpatterns = [
    path("tokens/", api.Tokens.as_view(), name="api_tokens"),
    path("tokens/<int:token_id>/", api.OneToken.as_view(), name="api_token"),
    path("account/", api.Account.as_view(), name="api_account"),
    path("account/email/", api.EmailChange.as_view(), name="api_email_change"),
    path("account/password/", api.PasswordChange.as_view(), name="api_password_change"),
    path("account/delete/", api.AccountDeletion.as_view(), name="api_account_delete"),
]
