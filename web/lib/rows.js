import { element } from "./dom.js";

/**
 * Keeps a parent's children in step with a list. A row lasts as long as its key, so a button is
 * never replaced under a finger.
 * @template T
 * @param {HTMLElement} parent
 * @param {(item: T) => string} key
 * @param {(item: T) => [HTMLElement, ((item: T) => void)?]} make gives a row, and what brings it up to date
 * @returns {(items: T[]) => void}
 */
export function rows(parent, key, make) {
  /** @type {Map<string, ReturnType<typeof make>>} */
  let kept = new Map();
  return (items) => {
    const next = new Map(items.map((item) => [key(item), kept.get(key(item)) ?? make(item)]));
    for (const [name, [node]] of kept) if (!next.has(name)) node.remove();
    kept = next;
    let place = parent.firstElementChild;
    for (const [node] of next.values()) {
      if (node === place) place = node.nextElementSibling;
      else parent.insertBefore(node, place);
    }
    for (const item of items) next.get(key(item))?.[1]?.(item);
  };
}

/**
 * A button that a mouse does not leave focused, so that Space and the arrows stay the vessel's.
 * @type {(text: string, label: string, press: () => void, className?: string) => HTMLButtonElement}
 */
export function button(text, label, press, className = "") {
  const made = /** @type {HTMLButtonElement} */ (element("button", className, text));
  Object.assign(made, { type: "button", ariaLabel: label, title: label });
  made.addEventListener("click", press);
  made.addEventListener("mousedown", (event) => event.preventDefault());
  return made;
}
