// The files in and below folders that were dropped or chosen. Each is named by its path, which may say its size.

/** @param {File} file @param {string} path */
const named = (file, path) => (path === file.name ? file : new File([file], path));

/** Such folders can be vast, and the user does not see them. @param {string} path */
const isHidden = (path) => /\/\./.test(path);

/** @param {FileSystemEntry} entry @returns {Promise<File[]>} */
async function filesIn(entry) {
  const path = entry.fullPath.slice(1);
  if (isHidden(path)) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [named(file, path)];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {FileSystemEntry[]} */
  const entries = [];
  // Each call gives a hundred at most.
  for (let known = -1; known < entries.length;) {
    known = entries.length;
    entries.push(...(await new Promise((resolve, reject) => reader.readEntries(resolve, reject))));
  }
  return (await Promise.all(entries.map(filesIn))).flat();
}

/** Browsers list a folder in no fixed order. @param {File[]} files */
const sorted = (files) => files.sort((left, right) => (left.name < right.name ? -1 : 1));

/** Must be called during the drop, after which the browser withholds its items. @param {DataTransfer} transfer */
export async function dropped(transfer) {
  const read = (/** @type {DataTransferItem} */ item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry).then(sorted) : (item.getAsFile() ?? []);
  };
  return (await Promise.all([...transfer.items].map(read))).flat();
}

/** @param {HTMLInputElement} input */
export function chosen(input) {
  const files = [...(input.files ?? [])].map((file) => named(file, file.webkitRelativePath || file.name));
  return input.webkitdirectory ? sorted(files.filter(({ name }) => !isHidden(name))) : files;
}
