// A student's work: the app's SQLite file, in IndexedDB under this page's id, with a number that rises at each write.

async function openKept(id) {
  const opening = indexedDB.open(`ratings-lab ${id}`);
  opening.onupgradeneeded = () => opening.result.createObjectStore("work");
  const done = (request) => new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });
  const database = await done(opening);
  return {
    /** Return the stored version, with its file unless it is the known one. */
    async read(known) {
      const store = database.transaction("work").objectStore("work");
      const version = (await done(store.get("version"))) ?? 0;
      return { version, file: version === known ? undefined : await done(store.get("file")) };
    },

    /** Store the file that follows a version. Say false, and store nothing, if another tab has done so first. */
    async write(version, file) {
      const store = database.transaction("work", "readwrite").objectStore("work");
      if (((await done(store.get("version"))) ?? 0) > version) return false;
      store.put(version + 1, "version");
      store.put(file, "file");
      await done(store.transaction);
      return true;
    },
  };
}
