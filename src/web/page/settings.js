// How the board looks, which this browser remembers.

/** @type {Record<string, string>} */
export const settings = {
  shape: "flat",
  stones: "red-blue",
  theme: "system",
  coordinates: "on",
  numbers: "off",
};

/** @param {"localStorage" | "sessionStorage"} store @param {string} key @returns {unknown} */
export function recall(store, key) {
  try {
    return JSON.parse(window[store].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** Returns false where storage is forbidden or full. @param {"localStorage" | "sessionStorage"} store @param {string} key @param {unknown} value */
export function remember(store, key, value) {
  try {
    window[store].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @param {() => void} onChange */
export function setUpSettings(onChange) {
  const stored = /** @type {Record<string, string>} */ (recall("localStorage", "hein-view") ?? {});
  for (const select of document.querySelectorAll("select")) {
    const name = select.dataset.setting;
    if (!name) continue;
    const apply = () => (document.documentElement.dataset[name] = settings[name] = select.value);
    if ([...select.options].some((option) => option.value === stored[name])) select.value = stored[name];
    apply();
    select.addEventListener("change", () => {
      apply();
      remember("localStorage", "hein-view", settings);
      onChange();
    });
  }
}
