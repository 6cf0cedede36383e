function render({ model, el }) {
  prepare(el);
  const send = (event) => model.send({ event, fields: fieldsOf(el) });

  function show() {
    const before = document.activeElement;
    const was = el.contains(before) ? before.dataset.event : null;
    draw(el, model.get("scene") ? [model.get("scene")] : []);
    // When the thing in focus goes or becomes another move, the keyboard starts from the question.
    if (was !== null && (document.activeElement !== before || before.dataset.event !== was)) {
      (el.querySelector(".bf-ask") ?? el.closest(".bf-frame")?.querySelector(".bf-ask"))?.focus({
        preventScroll: true,
      });
    }
    if (was?.startsWith("pick")) el.querySelector("input[name=story]")?.focus({ preventScroll: true });
  }

  // The second half of a double click would land on the next question.
  onActivate(el, (event, _target, cause) => cause.detail > 1 || send(event));
  el.addEventListener("keydown", ({ key, target, isComposing }) => {
    if (key === "Enter" && !isComposing && target.dataset.submit) send(target.dataset.submit);
  });
  model.on("change:scene", show);
  show();
  send("shown");
  return () => model.off("change:scene", show);
}

export default { render };
