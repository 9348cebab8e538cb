// Keeps records in localStorage for the account that is logged in, so that they outlast a page and a tab. A page
// without the masthead, such as the shared screen, has no account and so sees none.
"use strict";

const currentAccount = () => document.querySelector(".masthead")?.dataset.account;

// Opens a named store. Each record has an `id`, and `at`, the time from which it is kept for `days`.
function openStore(name, days) {
  const prefix = () => `yaosc:${name}:${currentAccount()}:`;
  const namesFrom = (start) => (currentAccount() ? Object.keys(localStorage).filter((each) => each.startsWith(start)) : []);
  const read = (stored) => JSON.parse(localStorage.getItem(stored));

  // Every account's old records go, since their owner may never come back to this browser.
  for (const stored of namesFrom(`yaosc:${name}:`)) {
    if (Date.now() - read(stored).at > days * 24 * 3600 * 1000) localStorage.removeItem(stored);
  }

  function put(record) {
    try {
      if (currentAccount()) localStorage.setItem(prefix() + record.id, JSON.stringify(record));
    } catch {
      // The browser's storage is full. That must not stop a form from being used.
    }
  }

  return {
    put,
    get: (id) => currentAccount() && read(prefix() + id),
    remove: (id) => currentAccount() && localStorage.removeItem(prefix() + id),
    all: () => namesFrom(prefix()).map(read),
  };
}

// Plain HTTP has no `crypto.randomUUID`.
const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// A form's fields hide its properties of the same name, such as `method` and `action`.
const addressOf = (form) => new URL(form.getAttribute("action") ?? "", location.href);

// Only a form whose result the server keeps has this field. See `keys` in campaigns/web/fragments.py.
const keyField = (form) => form.querySelector("input[data-receipt]");
