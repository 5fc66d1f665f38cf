// Menus and dialogs.

import { button, type Child, el, fill, withCode } from "./dom";

export type Action = [label: string, act: () => void];

export function menuButton(title: string, actions: () => Action[]): HTMLButtonElement {
  const opener = button("⋯", title, () => {
    const items = actions().map(([label, act]) =>
      button(label, "", () => {
        menu.hidePopover();
        act();
      }),
    );
    const menu = el(
      "div",
      { className: "menu", popover: "auto", role: "menu", ariaLabel: title },
      ...items,
    );
    for (const item of items) item.role = "menuitem";
    menu.ontoggle = ({ newState }) => newState === "closed" && menu.remove();
    menu.onkeydown = (event) => {
      const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!move) return;
      event.preventDefault();
      items.at((items.findIndex((item) => item.matches(":focus")) + move) % items.length)?.focus();
    };
    opener.after(menu);
    menu.showPopover();
    const { right, bottom } = opener.getBoundingClientRect();
    menu.style.left = `${right - menu.offsetWidth}px`;
    menu.style.top = `${Math.min(bottom, innerHeight - menu.offsetHeight - 8)}px`;
    items[0]?.focus({ preventScroll: true });
  });
  [opener.ariaLabel, opener.ariaHasPopup] = [title, "menu"];
  return opener;
}

/** It is gone once it is closed. */
export function dialog(className: string, title: string, ...children: Child[]): HTMLDialogElement {
  const close = button("×", "Close", () => element.close());
  close.ariaLabel = close.title;
  const element = el(
    "dialog",
    { className, ariaLabel: title },
    el("header", {}, el("h2", {}, title), close),
    ...children,
  );
  element.onclose = () => element.remove();
  document.body.append(element);
  element.showModal();
  return element;
}

/** Asks for a name until `use` takes one without throwing. */
export function ask(
  title: string,
  note: string,
  value: string,
  use: (name: string) => Promise<void>,
): void {
  const input = el("input", { value, required: true, spellcheck: false, ariaLabel: "Name" });
  const remark = el("p", { className: "quiet", role: "status" }, note);
  const form = el("form", {}, input, el("button", "primary", "OK"));
  const asking = dialog("asking", title, form, remark);
  input.focus();
  input.select();
  form.onsubmit = (event) => {
    event.preventDefault();
    use(input.value.trim()).then(
      () => asking.close(),
      (error: Error) => {
        remark.className = "problem";
        fill(remark, withCode(error.message));
      },
    );
  };
}
