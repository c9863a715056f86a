// The findings, each with a button that retracts it. As Streamlit's elements they would be three to a line, and every
// element slows every click. pages/parts/evidence_picker.py mounts this, and sends each line as escaped markup.

function addLine(root, node, queue) {
  const line = element("div", root, { className: "mi-finding", node });
  element("div", line, { className: "mi-text" });
  const onclick = () => {
    queue.send({ node });
    Fading.until(queue.pending.at(-1));
  };
  element("button", line, { type: "button", textContent: "✕", ariaLabel: "Retract", onclick });
  return line;
}

export default function (component) {
  const parent = component.parentElement, queue = (parent.queue ??= new ActionQueue());
  const root = (parent.list ??= element("div", parent, { className: "mi-findings" }));
  const wanted = new Map(component.data.lines);
  queue.update(component);
  // A line that stays is kept, since its button may have the focus or be half pressed.
  for (const line of [...root.children]) if (!wanted.has(line.node)) line.remove();
  [...wanted].forEach(([node, markup], i) => {
    const line = [...root.children].find((each) => each.node === node) ?? addLine(root, node, queue);
    if (root.children[i] !== line) root.children[i].before(line);
    if (line.markup !== markup) line.firstChild.innerHTML = line.markup = markup;
    line.lastChild.ariaDescription = line.firstChild.textContent;
  });
}
