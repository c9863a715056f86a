// The browser's question before a tab with unsaved work is closed.

export const atRisk = { unsaved: false, typing: false, behind: false };

window.addEventListener("beforeunload", (event) => {
  if (Object.values(atRisk).includes(true)) event.preventDefault();
});
