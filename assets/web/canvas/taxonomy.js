// A method's graph is the figure of its answer, so it opens whole, unless it is all of a large network.

extensions.push({
  update(canvas) {
    canvas.opensWhole = canvas.data.scope !== "all";
  },
});
