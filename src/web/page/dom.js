// Small helpers for elements. Text goes in as text, never as markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** An input, a select or a text area. @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(`${id}-dialog`));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function html(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** Shows a message in the open dialog, or else above the board. @param {string} text */
export function notify(text) {
  const inDialog = document.querySelector("dialog[open] .problem");
  (inDialog ?? byId("notice-text")).textContent = text;
  if (!inDialog) byId("notice").hidden = !text;
}

/** Runs an action, and shows its failure. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Error) || error.name === "AbortError") return;
    notify(error.message.replace(/^./, (letter) => letter.toUpperCase()));
  }
}

/** @param {string} id @param {() => unknown} action */
export function onClick(id, action) {
  byId(id).addEventListener("click", () => attempt(action));
}

/** @param {string} id */
export function showDialog(id) {
  for (const problem of dialog(id).querySelectorAll(".problem")) problem.textContent = "";
  dialog(id).showModal();
}
