/** Why the lab refused or failed. The message is a sentence for the user. */
export class LabError extends Error {
  /**
   * @param {{ kind: "refused" | "link-length" | "stopped" | "failed", message: string, setting?: string, preview?: string }} cause
   */
  constructor({ kind, message, setting, preview }) {
    super(message);
    this.name = "LabError";
    this.kind = kind;
    /** The setting to correct, if there is one. */
    this.setting = setting;
    /** For a refusal of files, what was made of them so far, as JSON. */
    this.preview = preview;
  }
}

/** @param {unknown} error */
export function isFailure(error) {
  return error instanceof LabError && error.kind === "failed";
}
