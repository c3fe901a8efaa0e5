// The tree of variations. It holds moves, and knows nothing of what they do.

/** @param {GameNode | null} parent @param {Step} step @returns {GameNode} */
export const newNode = (parent, step) => ({ step, parent, children: [], properties: [] });

/** The nodes in the order of the list, so the root first. @param {FlatNode[]} flat */
export function unflatten(flat) {
  /** @type {GameNode[]} */
  const nodes = [];
  for (const { parent, color, move, setup, properties = [], judged } of flat) {
    const node = { ...newNode(nodes[parent ?? -1] ?? null, { color, move, setup }), properties, judged };
    node.parent?.children.push(node);
    nodes.push(node);
  }
  return nodes;
}

/** Every node, each after its parent. @param {GameNode} root */
export function allNodes(root) {
  const nodes = [root];
  for (const node of nodes) nodes.push(...node.children);
  return nodes;
}

/** @param {GameNode[]} nodes @returns {FlatNode[]} */
export function flatten(nodes) {
  const places = new Map(nodes.map((node, place) => [node, place]));
  return nodes.map(({ step, parent, properties }) => ({
    ...step,
    parent: parent && places.get(parent),
    properties,
  }));
}

/** From the root to the node. @param {GameNode} node */
export function lineTo(node) {
  const line = [node];
  for (let above = node.parent; above; above = above.parent) line.push(above);
  return line.reverse();
}

/** The node and its main line. @param {GameNode} node */
export function lineFrom(node) {
  const line = [node];
  for (let next = node.children[0]; next; next = next.children[0]) line.push(next);
  return line;
}

/** @param {GameNode[]} line */
export const moveNodes = (line) => line.filter((node) => node.step.move);

/** @param {GameNode} node @param {string} name */
export const property = (node, name) => node.properties.find(([known]) => known === name)?.[1] ?? "";

/** @param {GameNode} node @param {string} name @param {string} text */
export function setProperty(node, name, text) {
  node.properties = node.properties.filter(([known]) => known !== name);
  if (text) node.properties.push([name, text]);
}

/** @param {GameNode} node */
export function detach(node) {
  node.parent?.children.splice(node.parent.children.indexOf(node), 1);
}
