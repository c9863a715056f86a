// The switch for presenting, which hides the sidebar and enlarges the text. It is the tab's own, and asks nothing of the server.

const page = document.documentElement, REMEMBERED = "mapind-presenting";
const presenting = () => page.classList.contains("mi-presenting");
const toggle = Object.assign(document.createElement("button"), { className: "mi-present", onclick: () => present(!presenting()) });

function present(on) {
  page.classList.toggle("mi-presenting", on);
  toggle.textContent = on ? "Stop presenting" : "Present";
  toggle.title = on ? "Bring back the sidebar (Esc)" : "Hide the sidebar and enlarge the text";
  try {
    sessionStorage.setItem(REMEMBERED, on);
  } catch {} // Where the browser refuses storage, a refresh ends the presenting.
}

function remembered() {
  try {
    return sessionStorage.getItem(REMEMBERED) === "true";
  } catch {
    return false;
  }
}

// Escape first serves whatever is open or being typed in.
window.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !presenting() || event.target.closest("input:not([type=range]), textarea, form")) return;
  if (!document.querySelector("[role=dialog], [role=listbox], [role=menu]")) present(false);
}, { capture: true });

document.querySelector(".mi-present")?.remove();
document.querySelector(".stApp").prepend(toggle);
present(remembered());
