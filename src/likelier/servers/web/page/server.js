// Calls to the server, which makes every judgement.

import { toast } from "./dom.js";
import { t } from "./strings.js";

/** Keeps the key of the printed address for this tab, and takes it out of sight. */
export function takeKey() {
  if (!location.hash.startsWith("#key=")) return;
  sessionStorage.key = location.hash.slice("#key=".length);
  history.replaceState(null, "", "/");
}

export async function call(name, parameters = {}) {
  const response = await fetch(`api/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${sessionStorage.key}` },
    body: JSON.stringify(parameters),
  }).catch(() => Promise.reject(new Error(t.unreachable)));
  if (response.ok) return response.json();
  if (response.status === 401) throw new Error(t.needsKey);
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(error);
}

/** Runs a task at each call, but one at a time: the calls that come meanwhile make one more run. */
export function latest(task, onError = (error) => toast(error.message)) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await task().catch(onError);
    }
    running = false;
  };
}
