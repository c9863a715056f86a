// Hands a file to the browser, once, and says when it has. pages/parts/saving.py mounts it.

export default function ({ data: { token, name, text }, setStateValue }) {
  if (window.mapindDownload !== token) {
    window.mapindDownload = token;
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  setStateValue("delivered", token);
}
