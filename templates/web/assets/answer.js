// Saves the draft while a student types. The form works without it.
"use strict";

const form = document.getElementById("answers");
const saving = document.getElementById("saving");
const boxes = [...form.querySelectorAll("[name*='.']")];
const names = [...new Set(boxes.map((box) => box.name))];
const holdsValue = (box) => !["radio", "checkbox"].includes(box.type);
const boxesOf = (name) => boxes.filter((box) => box.name === name);

function answerOf(name) {
  const given = boxesOf(name).filter((box) => holdsValue(box) || box.checked);
  return given.map((box) => box.value).join(", ");
}

// Enter moves on to the next box, where it would otherwise spend an attempt.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !boxes.includes(event.target) || event.target.tagName !== "INPUT") return;
  event.preventDefault();
  const next = names[names.indexOf(event.target.name) + 1];
  if (!event.repeat) (next ? boxesOf(next)[0] : document.getElementById("hand-in")).focus();
});

function showNote(name, text) {
  const [box] = boxesOf(name);
  const part = box.closest(".part, .cell");
  const id = `${part.id}-error`;
  document.getElementById(id)?.remove();
  box.removeAttribute("aria-invalid");
  box.removeAttribute("aria-describedby");
  if (!text) return;
  const note = Object.assign(document.createElement("p"), { id, className: "error", role: "alert" });
  note.textContent = `Part ${part.id.slice("part-".length)}: ${text}`;
  const table = box.closest(".wide, table:not(.wide *), .sentence");
  if (table) table.after(note);
  else part.append(note);
  box.setAttribute("aria-invalid", "true");
  box.setAttribute("aria-describedby", id);
  return note;
}

function showReading(name, text = "") {
  document.getElementById(`${boxesOf(name)[0].closest(".part, .cell").id}-reading`)?.replaceChildren(text);
}

function say(text, isBad = false) {
  saving.textContent = text;
  saving.classList.toggle("bad", isBad);
}

function showProgress() {
  const answered = names.filter((name) => answerOf(name).trim()).length;
  document.getElementById("progress").textContent = `Parts answered: ${answered} of ${names.length}.`;
}

function fill(name, text) {
  for (const box of boxesOf(name)) {
    if (holdsValue(box)) box.value = text;
    else box.checked = text.split(", ").includes(box.value);
  }
}

function offerChoice(name, mine, theirs, choose) {
  const note = showNote(name, "You changed this on another device too. Which do you want?");
  for (const [text, where] of [[mine, "here"], [theirs, "other device"]]) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "plain small" });
    button.textContent = `${text || "Blank"} (${where})`;
    button.addEventListener("click", () => choose(text));
    note.append(" ", button);
  }
  note.scrollIntoView({ block: "center" });
}

function keepDrafts() {
  // What the server has not confirmed stays in this browser, and is sent on the next visit.
  const shelf = `draft ${form.elements.sheet.value} ${form.elements.after.value}`;
  const unsent = {};
  // For each box, the saved text that this page last knew of, then any that it has sent since.
  const seen = { ...Object.fromEntries(names.map((name) => [name, [""]])), ...JSON.parse(form.elements.seen.value) };
  const disputed = new Set();
  const unreadable = {};
  let timer;
  let isSending = false;

  function shelve() {
    form.elements.seen.value = JSON.stringify(seen);
    const kept = Object.entries(unsent).map(([name, text]) => [name, text, seen[name]]);
    try {
      if (kept.length) localStorage.setItem(shelf, JSON.stringify(kept));
      else localStorage.removeItem(shelf);
    } catch {} // Storage can be turned off.
  }

  function sendIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(send, milliseconds);
  }

  function dispute(name, theirs) {
    disputed.add(name);
    say("Choose which answer to keep.", true);
    offerChoice(name, unsent[name], theirs, (text) => {
      seen[name] = [theirs];
      fill(name, text);
      changed(name);
    });
  }

  async function send() {
    const sent = Object.fromEntries(Object.entries(unsent).filter(([name]) => !disputed.has(name)));
    if (isSending || !Object.keys(sent).length) return;
    isSending = true;
    for (const name in sent) seen[name] = [...new Set([...seen[name], sent[name]])];
    shelve();
    const body = new URLSearchParams(sent);
    for (const name of ["csrfmiddlewaretoken", "sheet", "seen"]) body.set(name, form.elements[name].value);
    const signal = AbortSignal.timeout(15000);
    let response;
    try {
      response = await fetch(form.dataset.draft, { method: "POST", body, keepalive: `${body}`.length < 60000, signal });
      if (!response.ok) throw new Error();
      const reply = await response.json();
      for (const name in sent) {
        if (name in reply.rivals) dispute(name, reply.rivals[name]);
        else saved(name, sent[name], reply.unreadable[name], reply.readings[name]);
      }
      shelve();
      if (!Object.keys(unsent).length) say("Draft saved");
      sendIn(300);
    } catch {
      const isRefused = response?.status < 500;
      say(isRefused ? "Not saved. Open your link again." : "Not saved yet. Still trying.", true);
      sendIn(5000);
    }
    isSending = false;
  }

  function saved(name, text, note, reading) {
    seen[name] = [text];
    if (unsent[name] !== text) return;
    delete unsent[name];
    unreadable[name] = note;
    showReading(name, reading);
    // Half a number is not a mistake while it is still being typed.
    if (document.activeElement.name !== name) showNote(name, note);
  }

  function changed(name) {
    unsent[name] = answerOf(name);
    disputed.delete(name);
    delete unreadable[name];
    showNote(name);
    showReading(name);
    shelve();
    showProgress();
    say("");
    sendIn(600);
  }

  form.addEventListener("input", (event) => changed(event.target.name));
  form.addEventListener("focusout", ({ target: { name }, relatedTarget }) => {
    // A note that appeared now would move the button from under the pointer.
    if (relatedTarget?.type === "submit") return;
    if (unreadable[name]) showNote(name, unreadable[name]);
    send();
  });
  document.addEventListener("visibilitychange", send);

  let shelved = [];
  try {
    shelved = JSON.parse(localStorage.getItem(shelf)) ?? [];
  } catch {}
  for (const [name, text, seenThen] of shelved.filter(([name, text]) => name in seen && text !== answerOf(name))) {
    const [onServer] = seen[name];
    if (seenThen.includes(onServer)) {
      fill(name, text);
      changed(name);
    } else {
      [unsent[name], seen[name]] = [text, seenThen];
      dispute(name, onServer);
    }
  }
  shelve();
}

// Practice is never sent until it is marked, so the tab keeps it across a reload.
function keepInTab() {
  const shelf = `practice ${location.pathname}`;
  try {
    const kept = JSON.parse(sessionStorage.getItem(shelf)) ?? {};
    for (const name of names.filter((name) => name in kept)) fill(name, kept[name]);
    form.addEventListener("input", ({ target: { name } }) => {
      kept[name] = answerOf(name);
      sessionStorage.setItem(shelf, JSON.stringify(kept));
      showProgress();
    });
  } catch {} // Storage can be turned off.
}

if (form.dataset.draft) keepDrafts();
else keepInTab();
showProgress();
