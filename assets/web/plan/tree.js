// The plan's tree. Python sends it as markup whose names are escaped, and a click on an outcome sends back its findings.

export default function (component) {
  const { parentElement, data } = component;
  const root = parentElement.querySelector(".mi-plan") ?? element("div", parentElement, { className: "mi-plan" });
  root.queue ??= new ActionQueue();
  root.queue.update(component);
  offerPicture(component);
  if (root.markup !== data.markup) root.innerHTML = root.markup = data.markup;
  root.onclick = ({ target }) => {
    const findings = target.closest("button")?.dataset.findings;
    if (findings) root.queue.send({ findings: JSON.parse(findings) });
  };
}
