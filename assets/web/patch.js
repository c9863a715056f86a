// Changing a page from one markup to the next, in only the places where the two differ.
//
// The page is compared with neither. So all that the user or a script has done to an element that stays is kept: the
// focus, an open fold, a component that was put into an empty slot.

/**
 * Make the children of `shown`, which were made from those of `before`, into those of `after`.
 * @param {Node} shown @param {Node} before @param {Node} after
 */
export function patchChildren(shown, before, after) {
  const old = [...before.childNodes], fresh = [...after.childNodes], children = [...shown.childNodes];
  if (!old.length) children.forEach((child) => child.remove());
  fresh.forEach((node, i) => {
    if (i < old.length) patch(children[i], old[i], node);
    else shown.appendChild(node.cloneNode(true));
  });
  children.slice(fresh.length, old.length).forEach((child) => child.remove());
}

/** @param {ChildNode} shown @param {Node} before @param {Node} after */
function patch(shown, before, after) {
  if (before.isEqualNode(after)) return;
  const areElements = shown instanceof Element && before instanceof Element && after instanceof Element;
  if (!areElements || before.tagName !== after.tagName || before.id !== after.id) {
    shown.replaceWith(after.cloneNode(true));
    return;
  }
  for (const { name } of before.attributes) {
    if (!after.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of after.attributes) {
    if (before.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  patchChildren(shown, before, after);
}
