// Sends each form as it is submitted, one at a time, and takes over the parts that have changed.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const jobs = []; // changes to send, and perhaps at the end a way off the page
let isSending = false;
let isSwapping = false;

const typedFields = (within) =>
  $$("input:not([type=hidden], [type=file], [type=checkbox]), textarea, select", within);
const defaultIndex = (menu) => Math.max([...menu.options].findIndex((o) => o.defaultSelected), 0);
const isTyped = (field) =>
  field.options ? field.selectedIndex !== defaultIndex(field) : field.value !== field.defaultValue;
const formId = (element) => element.form?.getAttribute("id");
const isSent = (field) =>
  jobs.some((job) => job.form === formId(field) && job.data.get(field.name) === field.value);
const isLeaving = () => jobs.some((job) => job.leave);

function say(text, kind = "") {
  const said = $("#said");
  said.textContent = text;
  said.className = `said ${kind}`;
}

function trouble(text) {
  $("#trouble").hidden = !text;
  $("#trouble p").textContent = text;
}

function fault(job, text, name) {
  const form = document.getElementById(job.form);
  if (!form) return say(text, "stays");
  const message = Object.assign(document.createElement("p"), { className: "fault", id: "fault" });
  message.setAttribute("role", "alert");
  message.textContent = form.matches("[data-stay]") ? text : `Not saved. ${text}`;
  form.append(message);
  reveal(form);
  const field = name && $(`[name="${name}"]`, form);
  field?.setAttribute?.("aria-invalid", "true");
  field?.setAttribute?.("aria-describedby", "fault");
  field ? field.focus() : message.scrollIntoView({ block: "nearest" });
  say("");
}

function reveal(element) {
  const folded = element.closest("details");
  if (folded) folded.open = true;
}

function clearFault() {
  $("#fault")?.remove();
  for (const field of $$("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
}

// Whatever is typed, open or focused stays so.
function swap(html) {
  const twin = (element) =>
    element.id
      ? document.getElementById(element.id)
      : element.name && document.getElementById(formId(element))?.elements[element.name];
  const fresh = $$("[data-live]", new DOMParser().parseFromString(html, "text/html"));
  const typed = typedFields(document).filter(isTyped);
  const open = $$("details[open]");
  const focused = document.activeElement;
  isSwapping = true;
  for (const part of fresh) document.getElementById(part.id)?.replaceWith(part);
  for (const field of typed) if (!field.isConnected && twin(field)) twin(field).value = field.value;
  for (const details of open) if (twin(details)) twin(details).open = true;
  if (!focused.isConnected) {
    const next = twin(focused);
    next?.focus?.({ preventScroll: true });
    if (focused.selectionStart != null) next?.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
  isSwapping = false;
  document.dispatchEvent(new Event("shown"));
}

// Returns the reply, or throws if the change is to be sent again later.
async function send(job) {
  // What the page shows now, since an earlier job may have changed it.
  for (const [name, value] of Object.entries($("#state")?.dataset ?? {})) job.data.set(name, value);
  const signal = job.isSlow ? undefined : AbortSignal.timeout(20000);
  const response = await fetch(job.address, { method: "POST", body: job.data, signal }).catch(() => {
    throw new Error("The server does not answer. If it was stopped, start it again and open its new address in another tab.");
  });
  const reply = await response.json().catch(() => {
    throw new Error(`The server's answer could not be read (${response.status}).`);
  });
  if (response.status === 403 || response.status >= 500) throw new Error(reply.fault);
  return reply;
}

function settle(job, reply) {
  const form = document.getElementById(job.form);
  if (!reply.fault && form && !form.matches("[data-stay]")) {
    for (const field of typedFields(form).filter(isSent)) {
      if (field.options) field.selectedIndex = defaultIndex(field);
      else field.value = field.defaultValue;
    }
  }
  jobs.shift();
  // What was pressed next was meant for a page that is no longer so.
  const dropped = reply.fault ? jobs.splice(0).filter((each) => !each.leave).length : 0;
  if (reply.conflict && isLeaving()) jobs.pop();
  if (reply.html) swap(reply.html);
  if (reply.fault) {
    const more = dropped ? " Nor was what you pressed after it." : "";
    return fault(job, reply.fault + more, reply.field);
  }
  if (reply.conflict) $("#notices").scrollIntoView({ block: "nearest" });
  say(reply.said, reply.warn || reply.conflict ? "stays" : reply.said.length > 10 ? "long" : "brief");
  if (reply.download) Object.assign(document.createElement("a"), { href: reply.download, download: "" }).click();
  if (reply.go) jobs.push({ leave: () => location.assign(reply.go) });
}

async function work() {
  if (isSending) return;
  isSending = true;
  try {
    while (jobs.length && !jobs[0].leave) {
      clearFault();
      say(jobs[0].isSlow ? "Working…" : "Saving…", "busy");
      settle(jobs[0], await send(jobs[0]));
      trouble("");
    }
    if (jobs.length) {
      jobs[0].leave();
      setTimeout(() => jobs[0]?.leave && jobs.shift(), 2000); // the page may stay after all
    }
  } catch (error) {
    if (isLeaving()) jobs.pop();
    say("");
    const which = jobs.length > 1 ? `Your last ${jobs.length} changes were` : "Your change was";
    trouble(`${which} not saved. ${error.message}`);
  }
  isSending = false;
}

// Sends what is typed but not sent, and leaves only when all is saved.
function leave(how) {
  if (isLeaving()) return;
  $$("form[data-on-leave], form[data-before-leaving]").forEach(sendIfTyped);
  jobs.push({ leave: how });
  work();
}

function sendIfTyped(form) {
  const unsent = (field) => !field.hidden && isTyped(field) && !isSent(field);
  if (typedFields(form).some(unsent)) form.requestSubmit($("button[name=do]", form));
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  const isSlow = form.matches("[data-slow]");
  const id = form.getAttribute("id");
  if (isLeaving() || (isSlow && isSending && jobs.some((job) => job.form === id))) return;
  const data = new FormData(form, event.submitter);
  const fields = typedFields(form).filter(isTyped);
  // A second click on a form that is on its way adds nothing.
  if (!(fields.length && fields.every(isSent))) jobs.push({ form: id, address: form.action, data, isSlow });
  work();
});

document.addEventListener("focusout", (event) => {
  const form = event.target.form;
  if (!isSwapping && form?.matches("[data-on-leave]") && !$("#fault", form) && document.hasFocus()) sendIfTyped(form);
});

document.addEventListener("click", (event) => {
  if (event.target.closest("#trouble button")) return jobs.length ? work() : keepOpen();
  const link = event.target.closest("a[href]:not([target], [href^='/files/'], [href^='/exports/'])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // A quick hand would otherwise go on before the eye has seen it.
  if (link.id === "next" && $(".conflict.mine")) return $(".conflict.mine button").focus();
  leave(() => location.assign(link.href));
});

addEventListener("beforeunload", (event) => {
  const unsent = $$("form[method=post]:not([data-stay]) textarea, [data-on-leave] input").some(isTyped);
  if (unsent || jobs.some((job) => !job.leave)) event.preventDefault();
});

// A page that the browser has kept would show an old mark.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// Keeps this answer from being handed to another marker.
async function keepOpen() {
  const address = $("[data-open]")?.dataset.open;
  if (!address || jobs.length) return;
  const response = await fetch(address, { method: "POST" }).catch(() => null);
  const isGone = !response || response.status === 403 || response.status >= 500;
  if (!jobs.length) trouble(isGone ? "The server does not answer, so nothing can be saved now." : "");
}
setInterval(keepOpen, 60000);

document.addEventListener("shown", () => {
  for (const time of $$("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
});
