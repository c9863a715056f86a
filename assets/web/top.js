// Scrolls to the top, once for each token. pages/parts/switching.py says why.

export default function ({ data, parentElement }) {
  if (window.mapindArrival === data.token) return;
  window.mapindArrival = data.token;
  for (let box = parentElement.host ?? parentElement; box; box = box.parentElement) box.scrollTop = 0;
}
