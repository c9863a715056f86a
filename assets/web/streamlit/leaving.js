// The browser's question before a tab with unsaved work is closed.

export const atRisk = { unsaved: false, typing: false };

window.addEventListener("beforeunload", (event) => {
  if (atRisk.unsaved || atRisk.typing) event.preventDefault();
});
