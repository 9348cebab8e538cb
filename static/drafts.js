// Keeps what has been typed into a form until it is sent or discarded, and puts it back when the form is next opened.
"use strict";

const drafts = (() => {
  const store = openStore("draft", 7);
  const NEVER_KEPT = "[type=hidden], [type=password], [type=file], [data-secret]";
  const panel = document.getElementById("panel");

  const idOf = (form) => addressOf(form).pathname + addressOf(form).search;
  const formsIn = (root) => [...root.querySelectorAll("form")].filter(keyField);
  const named = (form, name) => [...form.querySelectorAll(`[name="${CSS.escape(name)}"]`)];
  const ticks = (field) => ["checkbox", "radio"].includes(field.type);
  const valueOf = (field) => (ticks(field) ? field.checked : field.value);

  function servedValue(field) {
    if (!field.options) return ticks(field) ? field.defaultChecked : field.defaultValue;
    return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value;
  }

  // The edits to each form on the screen. They are stored as a draft only once they include typed text.
  const edits = new WeakMap();

  function note({ target: field }) {
    const { form, name } = field;
    if (!form || !name || !keyField(form) || field.matches(NEVER_KEPT)) return;
    const earlier = store.get(idOf(form))?.fields ?? edits.get(form) ?? [];
    const place = named(form, name).indexOf(field);
    const isThis = (each) => each.name === name && each.place === place;
    // Keep the field's original value: a form that comes back refused is served with what was typed.
    const was = earlier.find(isThis)?.was ?? servedValue(field);
    const isWords = ["text", "textarea"].includes(field.type);
    const fields = [...earlier.filter((each) => !isThis(each)), { name, place, was, now: valueOf(field), isWords }];
    keep(form, fields, store.get(idOf(form))?.editors);
  }

  function keep(form, fields, editors) {
    edits.set(form, fields);
    if (!editors && !fields.some((each) => each.isWords && each.now !== each.was)) return store.remove(idOf(form));
    const over = panel.contains(form) && location.href;
    store.put({ id: idOf(form), at: Date.now(), edition: randomId(), fields, editors, over });
  }

  // The server redraws an editor, such as a table's, when rows are pasted, added or removed. Earlier edits would then
  // land on other rows, so the draft keeps the request in their place. It holds them all, and saves nothing.
  function noteRedrawing({ target: editor, detail: { requestConfig, shouldSwap } }) {
    const { elt: button, path, formData } = requestConfig;
    const { form } = button;
    if (!shouldSwap || !button.matches("button[formaction]") || !form.contains(editor) || !keyField(form)) return;
    const names = [...new Set(formData.keys())].filter((name) => !named(form, name)[0]?.matches(NEVER_KEPT));
    const values = Object.fromEntries(names.map((name) => [name, formData.getAll(name)]));
    const draft = store.get(idOf(form));
    const outside = (draft?.fields ?? edits.get(form) ?? []).filter(({ name }) => !named(editor, name).length);
    keep(form, outside, { ...draft?.editors, [editor.id]: { path, values } });
  }

  // Its reply may also fill in a field elsewhere, such as a pasted table's dice, which is kept as any edit is.
  let redrawing = false;
  function noteFilledIn({ detail }) {
    const { target: field, fragment } = detail;
    if (!field.form) return;
    if (redrawing) return void (detail.shouldSwap = false);
    field[ticks(field) ? "checked" : "value"] = valueOf(fragment.firstElementChild ?? fragment);
    note({ target: field });
  }

  async function redrawEditors(form, editors) {
    const hidden = Object.fromEntries([...form.querySelectorAll("[type=hidden]")].map(({ name, value }) => [name, value]));
    redrawing = true;
    const redraw = ([id, { path, values }]) =>
      htmx.ajax("POST", path, { target: `#${id}`, swap: "outerHTML", values: { ...hidden, ...values } });
    await Promise.all(Object.entries(editors).map(redraw)).finally(() => (redrawing = false));
  }

  // Other scripts show fields and odds according to what a form holds.
  function announceChange(form) {
    form.querySelector("input:not([type=hidden]), select, textarea")?.dispatchEvent(new Event("change", { bubbles: true }));
    htmx.trigger(document.body, "outdated");
  }

  function fieldFor(form, { name, place }) {
    const more = named(form, name)[0]?.closest(".lines")?.querySelector("[data-add-line]");
    for (let count = named(form, name).length; more && count <= place; count++) overlays.addLine(more);
    return named(form, name)[place];
  }

  // Puts a draft back into its form. Text whose field has gone, or has since been saved with another value, is quoted
  // above the form instead, so that it is not lost and overwrites nothing.
  async function restore(form) {
    const notice = document.getElementById("draft-notice").content.firstElementChild.cloneNode(true);
    const editors = store.get(idOf(form))?.editors;
    if (editors) await redrawEditors(form, editors);
    let found = Boolean(editors);
    for (const kept of store.get(idOf(form))?.fields ?? []) {
      const field = fieldFor(form, kept);
      if (kept.now === kept.was || (field && servedValue(field) === kept.now)) continue;
      const offered = !field?.options || [...field.options].some((option) => option.value === kept.now);
      if (field && offered && servedValue(field) === kept.was) {
        field[ticks(field) ? "checked" : "value"] = kept.now;
        field.closest("details")?.setAttribute("open", "");
        found = true;
      } else if (kept.isWords && kept.now) {
        const textContent = `The form has changed since, so this was not put back: “${kept.now}”`;
        notice.append(Object.assign(document.createElement("span"), { className: "small", textContent }));
        found = true;
      }
    }
    if (!found) return;
    announceChange(form);
    // A form of one field, such as a note, needs no notice.
    if (form.querySelector(":scope > .actions")) form.prepend(notice);
  }

  function forget(form) {
    store.remove(idOf(form));
    edits.delete(form);
    form.querySelector(".draft")?.remove();
  }

  function discard(form) {
    const wasRedrawn = store.get(idOf(form))?.editors;
    forget(form);
    if (wasRedrawn) return location.reload();
    form.reset();
    announceChange(form);
  }

  // Drops the draft of a form that turns out to have gone through, unless it was edited since. Returns whether it is
  // kept.
  function settle({ id, edition }) {
    if (store.get(id) && store.get(id).edition !== edition) return true;
    store.remove(id);
    for (const form of formsIn(document)) if (edition && idOf(form) === id) discard(form);
    return false;
  }

  const restoreAll = (root) => formsIn(root).forEach(restore);
  document.addEventListener("input", note);
  document.addEventListener("htmx:beforeSwap", noteRedrawing);
  document.addEventListener("htmx:oobBeforeSwap", noteFilledIn);
  document.addEventListener("htmx:afterSwap", ({ target }) => target.id === "panel-body" && restoreAll(target));
  document.addEventListener("click", ({ target }) => {
    const form = target.closest("form");
    if (target.matches("[data-discard]")) discard(form);
    else if (target.matches("main form > .actions > a") && keyField(form)) forget(form);
  });
  // Logging out deletes the drafts, so that whoever uses this device next cannot find them.
  document.addEventListener("submit", ({ target }) => {
    if (target.closest(".masthead")) for (const { id } of store.all()) store.remove(id);
  }, true);

  document.addEventListener("DOMContentLoaded", () => {
    restoreAll(document);
    // Back and Reload return to the panel that was being typed in.
    const returning = ["back_forward", "reload"].includes(performance.getEntriesByType("navigation")[0]?.type);
    const left = store.all().filter(({ over }) => over === location.href);
    const markClosed = (draft) => store.put({ ...draft, over: false });
    // Coming to the page in any other way closes the panel for good, though its words are kept.
    if (!returning) return left.forEach(markClosed);
    const [open] = left;
    if (open) htmx.ajax("GET", open.id, "#panel-body").finally(() => panel.open || markClosed(open)).catch(() => {});
  });

  const markOf = (form) => ({ id: idOf(form), edition: store.get(idOf(form))?.edition });
  return { markOf, has: (form) => Boolean(form && markOf(form).edition), forget, settle };
})();
