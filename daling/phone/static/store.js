// Keeps waiting taps and photos in IndexedDB, so that they survive a reload.

const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("daling");
  opening.onupgradeneeded = () => opening.result.createObjectStore("outbox", { keyPath: "id" });
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

// A phone whose storage is full or turned off still sends what it holds in memory.
async function transact(work) {
  try {
    const transaction = (await database).transaction("outbox", "readwrite");
    const request = work(transaction.objectStore("outbox"));
    return await new Promise((resolve) => {
      transaction.oncomplete = () => resolve(request?.result);
      transaction.onabort = () => resolve();
    });
  } catch {
    return undefined;
  }
}

export async function load() {
  const entries = (await transact((store) => store.getAll())) ?? [];
  return entries.sort((one, other) => one.made - other.made);
}

export function update({ keep = [], forget = [] }) {
  return transact((store) => {
    for (const entry of keep) store.put(entry);
    for (const entry of forget) store.delete(entry.id);
  });
}
