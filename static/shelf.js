// Keeps records in this browser for the account that is logged in, so that they outlast a page and a tab.
// A page without the masthead, such as the shared screen, has no account and so sees none.
"use strict";

const currentAccount = () => document.querySelector(".masthead")?.dataset.account;

// Each record has an `id`, and `at`, the time from which it is kept for `days`.
function openShelf(name, days) {
  const prefix = () => `yaosc:${name}:${currentAccount()}:`;
  const ids = () => Object.keys(localStorage).filter((each) => each.startsWith(prefix())).map((each) => each.slice(prefix().length));
  const remove = (id) => localStorage.removeItem(prefix() + id);

  function get(id) {
    const record = currentAccount() && JSON.parse(localStorage.getItem(prefix() + id));
    if (record && Date.now() - record.at < days * 24 * 3600 * 1000) return record;
    if (record) remove(id);
  }

  function put(record) {
    try {
      if (currentAccount()) localStorage.setItem(prefix() + record.id, JSON.stringify(record));
    } catch {
      // The browser's storage is full. That must not stop a form from being used.
    }
  }

  const all = () => (currentAccount() ? ids().map(get).filter(Boolean) : []);
  return { get, put, remove, all };
}

// Plain HTTP has no `crypto.randomUUID`.
const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// A form's fields hide its properties of the same name, such as `method` and `action`.
const addressOf = (form) => new URL(form.getAttribute("action") ?? "", location.href);

// Only a form whose result the server keeps has this field. See `keys` in campaigns/web/fragments.py.
const keyField = (form) => form.querySelector("input[data-receipt]");
