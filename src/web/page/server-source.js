// Answers from `hein web`.

/** @returns {Source} */
export function serverSource() {
  const tab = crypto.randomUUID();
  const gone = () =>
    new Error(
      "The server has gone. Your game is kept in this tab; start hein web again and paste this page's address into it.",
    );

  /** @param {string} path @param {RequestInit} options */
  async function reach(path, options = {}) {
    const response = await fetch(path, options).catch((/** @type {unknown} */ cause) => {
      throw options.signal?.aborted ? cause : gone();
    });
    if (response.status === 403) throw gone();
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  return {
    start: async () => (await reach("start.json")).json(),
    async send(question, take, signal) {
      const { body } = await reach(`api/${tab}`, { method: "POST", body: JSON.stringify(question), signal });
      const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = ""; ;) {
        const piece = await reader?.read().catch(() => undefined);
        signal?.throwIfAborted();
        if (piece?.value === undefined) throw gone();
        const lines = (rest + piece.value).split("\n");
        rest = lines.pop() ?? "";
        const answers = lines.map((line) => /** @type {Answer} */ (JSON.parse(line)));
        answers.forEach(take);
        if (answers.some((answer) => answer.done)) return;
      }
    },
  };
}
