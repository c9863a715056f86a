// A figure fades as soon as it is known to be out of date, so that it never stands beside a newer answer.
//
// That is known in two ways. A run begins by naming its question (pages/parts/fading.py), and a figure of any other
// question fades. Before that, a click on the graph fades every figure until it has had an answer to that click.

class Fading {
  constructor(figure) {
    this.figure = figure;
    figure.fading = this;
  }

  /** Fade all figures until Python has taken this action. */
  static until(action) {
    for (const { fading } of document.querySelectorAll("[data-question]")) {
      fading.awaited = action;
      fading.figure.classList.add("mi-faded");
    }
  }

  /** Call this when the figure shows new data. */
  update({ question, done }) {
    if (this.awaited && done[this.awaited.sender] >= this.awaited.number) this.awaited = null;
    this.figure.classList.toggle("mi-faded", Boolean(this.awaited));
    this.figure.dataset.question = question;
  }
}
