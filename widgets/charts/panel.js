function render({ model, el }) {
  prepare(el);
  const unsent = new Map();
  let isWaiting = false;
  let typing = null;

  const sendNext = () => {
    const [next] = unsent;
    isWaiting = next !== undefined;
    if (!isWaiting) return;
    unsent.delete(next[0]);
    model.send({ event: next[0], value: next[1] });
  };
  const send = (input) => {
    unsent.set(input.dataset.input, input.value);
    if (!isWaiting) sendNext();
  };
  // An input that has been touched no longer follows its value attribute.
  const matchInputs = () => {
    if (isWaiting) return;
    for (const input of el.querySelectorAll("[data-input]")) {
      if (input !== typing) input.value = input.getAttribute("value");
    }
  };
  const show = () => {
    const hadFocus = el.contains(document.activeElement);
    draw(el, model.get("scene") ? [model.get("scene")] : []);
    matchInputs();
    if (hadFocus && !el.contains(document.activeElement)) {
      el.querySelector("button:not([aria-disabled=true])")?.focus({ preventScroll: true });
    }
  };
  const onAnswer = () => {
    sendNext();
    matchInputs();
  };

  onActivate(el, (event) => model.send({ event }));
  el.addEventListener("input", ({ target }) => {
    if (target.type === "range") send(target);
    else typing = target;
  });
  el.addEventListener("change", ({ target }) => {
    if (target.type === "range") return;
    typing = null;
    send(target);
  });
  el.addEventListener("focusout", () => (typing = null));
  model.on("change:scene", show);
  model.on("change:answered", onAnswer);
  show();
  return () => {
    model.off("change:scene", show);
    model.off("change:answered", onAnswer);
  };
}

export default { render };
