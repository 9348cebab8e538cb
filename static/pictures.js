// Opens a picture over the page, to be enlarged, and lets a GM drop or paste an image. Without this, a picture is a link
// to its file, and its form has a file input.
"use strict";

(() => {
  const on = (name, handler) => document.addEventListener(name, handler);
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  // A picture that has loaded needs no room kept for it, so its paper ground shrinks to its own shape.
  function markLoaded() {
    for (const image of document.querySelectorAll(".picture img")) {
      image.classList.toggle("loaded", image.naturalWidth > 0);
    }
  }
  document.addEventListener("load", markLoaded, true);
  on("refreshed", markLoaded);
  markLoaded();

  // Opening. Pinching is the browser's own, and a tap enlarges the picture around that spot.

  let opened;
  function open(link) {
    const image = make("img", { src: link.href, alt: link.querySelector("img").alt });
    const view = make("div", { tabIndex: 0, role: "group", ariaLabel: "The picture" }, image);
    const [enlarge, close] = ["Zoom in", "Close"].map((words) => make("button", { type: "button" }, words));
    const buttons = make("p", { className: "actions" }, enlarge, close);
    const dialog = make("dialog", { className: "zoom", ariaLabel: image.alt }, buttons, view);

    function toggle(x, y) {
      const before = image.getBoundingClientRect();
      dialog.style.setProperty("--enlarged", `${Math.max(2 * before.width, image.naturalWidth / devicePixelRatio)}px`);
      enlarge.textContent = dialog.classList.toggle("enlarged") ? "Zoom out" : "Zoom in";
      view.scrollTo(((x - before.left) / before.width) * image.width - x, ((y - before.top) / before.height) * image.height - y);
    }
    image.onclick = (event) => toggle(event.clientX, event.clientY);
    enlarge.onclick = () => toggle(innerWidth / 2, innerHeight / 2);
    dialog.onclick = ({ target }) => [close, view].includes(target) && dialog.close();
    // Escape closes this alone, and not the result that lies under it.
    dialog.onkeydown = (event) => event.stopPropagation();
    dialog.onclose = () => dialog.remove();
    document.body.append(dialog);
    dialog.showModal();
    opened = { dialog, link };
  }

  on("click", (event) => {
    const link = event.target.closest("[data-zoom]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(link);
  });

  // An undo may have taken the picture off the page.
  on("refreshed", () => opened && !opened.link.isConnected && opened.dialog.close());

  // Choosing.

  const shownWell = () => document.querySelector("dialog[open] .picture-well, main .picture-well");
  const inputOf = (well) => well.closest("form").elements.file;

  function preview(well) {
    const input = inputOf(well);
    const [[file], words] = [input.files, well.querySelector("p")];
    const tooLarge = file?.size > input.dataset.most;
    input.setCustomValidity(tooLarge ? `A picture may be at most ${input.dataset.most / 2 ** 20} MB.` : "");
    well.querySelector("img")?.remove();
    words.textContent = file ? input.validationMessage || `${file.name} is ready to save.` : "No image is chosen.";
    if (!file || tooLarge) return;
    const image = make("img", { alt: "", onload: () => well.prepend(image) });
    const reader = new FileReader();
    reader.onload = () => input.files[0] === file && (image.src = reader.result);
    reader.readAsDataURL(file);
  }

  function choose(well, file) {
    const chosen = new DataTransfer();
    chosen.items.add(file);
    inputOf(well).files = chosen.files;
    preview(well);
  }

  on("change", ({ target }) => target.type === "file" && shownWell() && preview(shownWell()));

  // Not every phone offers its camera in the file input's own chooser.
  on("click", ({ target }) => {
    if (!target.matches("[data-photograph]")) return;
    const camera = make("input", { type: "file", accept: "image/*" });
    camera.setAttribute("capture", "environment");
    camera.onchange = () => camera.files[0] && choose(target.closest(".picture-well"), camera.files[0]);
    camera.click();
  });

  on("paste", (event) => {
    const [file] = event.clipboardData.files;
    if (!file || !shownWell()) return;
    event.preventDefault();
    choose(shownWell(), file);
  });

  // With the form open, an image may be dropped anywhere. Otherwise it goes to the handout or the page that it lands on,
  // whose link to the form is marked `data-takes-picture`.
  function placeFor({ target, dataTransfer }) {
    if (!dataTransfer.types.includes("Files")) return null;
    return shownWell() ?? target.closest(":is(.handout, main):has([data-takes-picture])");
  }

  const unmark = () => document.querySelector(".dropping")?.classList.remove("dropping");
  on("dragleave", unmark);
  on("dragover", (event) => {
    unmark();
    const place = placeFor(event);
    if (!place) return;
    event.preventDefault();
    place.classList.add("dropping");
  });

  on("drop", async (event) => {
    unmark();
    const [place, [file]] = [placeFor(event), event.dataTransfer.files];
    if (!place || !file) return;
    event.preventDefault();
    if (!shownWell()) await htmx.ajax("get", place.querySelector("[data-takes-picture]").href, "#panel-body");
    if (shownWell()) choose(shownWell(), file);
  });
})();
