// The browser's side of pages/parts/links.py: it copies a link, or takes one that has been opened out of the address.

const THIS_COMPUTER = ["localhost", "127.0.0.1", "[::1]"];

/** Whether the field's text reached the clipboard. A page on plain http has no clipboard API, only the old command. */
async function copied(field) {
  field.focus();
  field.select();
  return document.execCommand("copy") || (navigator.clipboard?.writeText(field.value).then(() => true, () => false) ?? false);
}

function addBox(parent) {
  const add = (tag, properties) => root.appendChild(Object.assign(document.createElement(tag), properties));
  const root = parent.appendChild(Object.assign(document.createElement("div"), { className: "mi-link" }));
  const field = add("input", { readOnly: true, ariaLabel: "The link" });
  const copy = async () => {
    const done = await copied(field), local = THIS_COMPUTER.includes(location.hostname);
    status.textContent = done ? "Copied." : "Press Copy, or Ctrl+C.";
    if (local) status.textContent += " This address works on this computer only.";
  };
  add("button", { type: "button", textContent: "Copy", onclick: copy });
  const status = add("div", { role: "status" });
  return { field, copy };
}

export default function ({ data: { parameter, link }, parentElement, setStateValue }) {
  const address = new URL(location);
  if (link === undefined) {
    address.searchParams.delete(parameter);
    history.replaceState(history.state, "", address);
    return void setStateValue("gone", true);
  }
  const { field, copy } = (parentElement.box ??= addBox(parentElement));
  const wanted = `${address.origin}${address.pathname}?${parameter}=${link}`;
  if (field.value === wanted) return;
  field.value = wanted;
  copy();
}
