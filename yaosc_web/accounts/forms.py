from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from yaosc_web.accounts.admission import needs_setup_code, try_setup_code
from yaosc_web.accounts.models import User
from yaosc_web.accounts.passwords import MAX_PASSWORD_LENGTH, check_password

PASSWORD_ADVICE = "At least 8 characters. A few unrelated words make a good one."
WRONG_LOGIN = "That name and password do not match an account."
WRONG_PASSWORD = "That is not your password."


def password_field(label: str, *, new: bool = False, help_text: str = "") -> forms.CharField:
    return forms.CharField(
        label=label,
        strip=False,
        max_length=MAX_PASSWORD_LENGTH,
        help_text=help_text,
        widget=forms.PasswordInput({"autocomplete": "new-password" if new else "current-password"}),
    )


def setup_code_field() -> forms.CharField:
    given = "The value of YAOSC_SETUP_CODE, in the server's settings."
    printed = "The server prints it each time that it starts, until the first account is made. Look in its log."
    return forms.CharField(
        label="Set-up code",
        help_text=given if settings.SETUP_CODE else printed,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}),
    )


class LoginForm(auth_forms.AuthenticationForm):
    password = password_field("Password")

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            assert self.request is not None
            self.user_cache = check_password(self.request, **self.cleaned_data)
            if self.user_cache is None:
                raise forms.ValidationError(WRONG_LOGIN)
        return self.cleaned_data


class SignupForm(auth_forms.UserCreationForm):
    password1 = password_field("Password", new=True, help_text=PASSWORD_ADVICE)
    password2 = password_field("Password again", new=True)
    # The code in a host's sign-up link. It is shown as a field only when the set-up code is needed.
    code = forms.CharField(widget=forms.HiddenInput, required=False)
    field_order = ["code"]

    class Meta:
        model = User
        fields = ("username", "email")
        field_classes = {"username": auth_forms.UsernameField}
        labels = {"email": "E-mail (optional)"}
        help_texts = {
            "username": "The name your table will see: one word, without spaces.",
            "email": "Used only if you forget your password.",
        }

    def __init__(self, *args: Any, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.request, self.sets_up = request, needs_setup_code()
        if self.sets_up:
            self.fields["code"] = setup_code_field()
        if not settings.SENDS_MAIL:
            del self.fields["email"]

    def clean_code(self) -> str:
        if self.sets_up:
            try_setup_code(self.request, self.cleaned_data["code"])
        return self.cleaned_data["code"]

    def validate_password_for_user(self, user: User, password_field_name: str = "password1") -> None:
        # Django would complain under the second box, though the advice stands under the first.
        super().validate_password_for_user(user, "password1")  # type: ignore[misc]


class NewPasswordForm(forms.Form):
    new_password1 = password_field("New password", new=True, help_text=PASSWORD_ADVICE)
    new_password2 = password_field("New password again", new=True)

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_new_password1(self) -> str:
        validate_password(self.cleaned_data["new_password1"], self.user)
        return self.cleaned_data["new_password1"]

    def clean_new_password2(self) -> str:
        again = self.cleaned_data["new_password2"]
        if self.cleaned_data.get("new_password1", again) != again:
            raise forms.ValidationError("The two passwords differ.")
        return again


class ConfirmedForm(forms.Form):
    """A form that asks for the password again, so that someone who finds an unlocked phone cannot use it."""

    password = password_field("Your password")

    def __init__(self, *args: Any, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.request = request

    def clean_password(self) -> str:
        password = self.cleaned_data["password"]
        if check_password(self.request, username=self.request.user.get_username(), password=password) is None:
            raise forms.ValidationError(WRONG_PASSWORD)
        return password


class DeletionForm(forms.Form):
    """Confirms the deletion of an account that has no password."""

    word = forms.CharField(label="Type “delete” to confirm", widget=forms.TextInput({"autocomplete": "off"}))

    def clean_word(self) -> str:
        if self.cleaned_data["word"].casefold() != "delete":
            raise forms.ValidationError("That is not the word, so nothing was deleted.")
        return self.cleaned_data["word"]


class ChangePasswordForm(ConfirmedForm, NewPasswordForm):
    field_order = ["password"]


class EmailForm(ConfirmedForm):
    email = forms.EmailField(label="E-mail", required=False, max_length=254, help_text="Leave it empty to remove it.")
    field_order = ["email"]


class TokenForm(forms.Form):
    name = forms.CharField(
        label="Name of a new token", max_length=80, help_text="What will use it, such as “Dice bot”."
    )
    key = forms.CharField(widget=forms.HiddenInput, required=False, max_length=100)
