// The keys of the marking queue. The form works without them.
"use strict";

const form = document.getElementById("marking");
const items = form.querySelectorAll("[name=item]");
const actions = {
  c: () => form.elements.comment.focus(),
  s: () => document.getElementById("skip").click(),
  b: () => document.getElementById("back")?.click(),
};
items.forEach((item, at) => (actions[at + 1] = () => item.click()));

document.addEventListener("keydown", (event) => {
  // A key that is held down must not confirm the next answer unread.
  if (event.key === "Enter" && event.repeat) return event.preventDefault();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === form.elements.comment) {
    if (event.key === "Escape") document.getElementById("save").focus();
    return;
  }
  const action = actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});
