// A lesson's graph: drawn large for a projector, and closed to clicks until the student has made a prediction.

extensions.push({
  mount(canvas) {
    canvas.largest = 1.7;
    canvas.adapts = false; // A step shares out the window's height itself.
  },
  click(canvas, hit) {
    if (!hit || !canvas.data.extension.locked) return false;
    canvas.send({ kind: "early" });
    return true;
  },
});
