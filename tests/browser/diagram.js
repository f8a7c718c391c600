// What a user does in a circuit's diagram. Places are found as a reader finds them: by the labels on its axes.

/** The point in the window of a step's gates or measurements, on a qubit's wire. */
export async function pointAt(scope, { t, qubit, column = "measurement" }) {
  const diagram = scope.locator(".circuit-diagram");
  await diagram.scrollIntoViewIfNeeded();
  return diagram.evaluate(
    (diagram, { t, qubit, column }) => {
      const along = (selector, axis, wanted) => {
        const labels = [...diagram.querySelectorAll(selector)].filter((label) =>
          /^\d+$/.test(label.textContent),
        );
        const [[first, from], [second, to]] = labels.map((label) => [
          +label.textContent,
          +label.getAttribute(axis),
        ]);
        return from + ((wanted - first) * (to - from)) / (second - first);
      };
      const x = along(".tick:not(.end)", "x", t + (column === "gate" ? -0.23 : 0.23));
      const point = new DOMPoint(x, along(".tick.end", "y", qubit)).matrixTransform(diagram.getScreenCTM());
      return [point.x, point.y];
    },
    { t, qubit, column },
  );
}

/** `scope` is a page or a locator. */
export async function clickAt(scope, place) {
  await (scope.page?.() ?? scope).mouse.click(...(await pointAt(scope, place)));
}

export async function swapGate(scope, place, name) {
  await clickAt(scope, { ...place, column: "gate" });
  await scope.getByRole("dialog").getByRole("button", { name, exact: true }).click();
}
