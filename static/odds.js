// Conveniences for the parts of a page that show odds. Each has a form that works without this.
"use strict";

(() => {
  const on = (name, handler) => document.body.addEventListener(name, handler);

  // A proposal's button puts its settings into the form, as if they had been typed.
  on("click", (event) => {
    const button = event.target.closest("[data-odds] button[name=change]");
    if (!button) return;
    event.preventDefault();
    for (const [name, value] of new URLSearchParams(button.value)) {
      const field = button.form.elements[name];
      const [property, wanted] = field.type === "checkbox" ? ["checked", Boolean(value)] : ["value", value];
      if (field[property] === wanted) continue;
      field[property] = wanted;
      if (value) field.closest("details")?.setAttribute("open", "");
      field.classList.add("proposed");
      for (const type of ["change", "input"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    }
  });
  on("animationend", ({ target }) => target.classList.remove("proposed"));

  // A row that was added or removed changes the odds, as typing does.
  on("htmx:afterSettle", ({ target }) => {
    if (target.id === "table-editor") target.dispatchEvent(new Event("input", { bubbles: true }));
  });

  // Enter in one of the designer's own fields must not submit the form, which would save the project.
  on("keydown", (event) => event.key === "Enter" && event.target.matches("#designer input") && event.preventDefault());

  let unfolded = [];
  on("htmx:beforeSwap", ({ detail }) => {
    const part = detail.requestConfig.elt;
    if (!part.matches("[data-odds]")) return;
    unfolded = [...part.querySelectorAll("details[open]")].map((fold) => fold.id);
    if (!("shareable" in part.dataset)) return;
    // The calculator's complaints come as its page, with a status of 400.
    if (detail.xhr.status === 400) Object.assign(detail, { shouldSwap: true, isError: false });
    if (detail.shouldSwap) history.replaceState(null, "", detail.xhr.responseURL);
  });

  function report(part, failed, status) {
    part.classList.toggle("stale", failed);
    part.dataset.trouble = status === 429 ? "Too many requests at once." : status ? "The server could not answer." : "No connection.";
  }

  on("htmx:afterRequest", ({ detail }) => {
    const part = detail.requestConfig.elt;
    // A request that a newer one replaced has no status.
    if (!part.matches("[data-odds]") || !detail.xhr.status) return;
    for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
    report(part, !detail.successful, detail.xhr.status);
  });
  for (const name of ["htmx:sendError", "htmx:timeout"]) {
    on(name, ({ target }) => target.matches("[data-odds]") && report(target, true));
  }

  // Ask for the odds again after Back: the browser restores the fields only once the page has asked with its initial
  // values.
  const askAgain = () => htmx.trigger(document.body, "outdated");
  addEventListener("pageshow", () => performance.getEntriesByType("navigation")[0]?.type === "back_forward" && setTimeout(askAgain));
  addEventListener("online", askAgain);
})();
