// Work that waits for the server. It can fail, hang, be cancelled and be tried again.

const PATIENCE = 10; // seconds
const SILENT = `The server has been silent for over ${PATIENCE} seconds. Still waiting…`;

export class Task {
  hangs = false;
  #report;
  #control = null;
  #timer;

  /** `report` is given each trouble, as { message, status, hangs, retry }, and null when it is over. */
  constructor(report) {
    this.#report = report;
  }

  get busy() {
    return this.#control !== null;
  }

  /** Run `work({ signal, heard })` in place of earlier work. It calls `heard` at each sign of life. */
  async run(work) {
    this.#stop();
    this.#control = new AbortController();
    const { signal } = this.#control;
    const retry = () => {
      this.cancel();
      this.run(work);
    };
    let trouble = null;
    try {
      this.#watch(retry);
      await work({ signal, heard: () => signal.aborted || this.#watch(retry) });
    } catch ({ message, status, hopeless }) {
      trouble = { message, status, retry: !hopeless && retry };
    }
    if (signal.aborted) return;
    this.#control = null;
    this.#stop();
    this.#report(trouble);
  }

  cancel() {
    this.#stop();
    this.#report(null);
  }

  #stop() {
    clearTimeout(this.#timer);
    this.#control?.abort();
    this.#control = null;
    this.hangs = false;
  }

  /** Silence is reported but does not end the work, because a long text may really take minutes. */
  #watch(retry) {
    clearTimeout(this.#timer);
    if (this.hangs) this.#report(null);
    this.hangs = false;
    this.#timer = setTimeout(() => {
      this.hangs = true;
      this.#report({ message: SILENT, hangs: true, retry });
    }, 1000 * PATIENCE);
  }
}

/** An error that trying again would not mend. */
export const hopeless = (message) => Object.assign(new Error(message), { hopeless: true });
