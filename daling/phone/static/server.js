// One request to the laptop, and what became of it.

const PROXY_CANNOT_REACH_IT = [502, 503, 504];

// Gives { screen }, {} when there is nothing new, or { trouble } with the key of a message.
export async function ask(route, query, { body, timeout }) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), timeout);
  try {
    const options = { method: body === undefined ? "GET" : "POST", body, signal: abort.signal };
    const response = await fetch(`/api/${route}?${query}`, options);
    if (response.status === 204) return {};
    if (response.ok) return { screen: await response.json() };
    if (response.status === 403) return { trouble: "wrong_key" };
    if (response.status === 413) return { trouble: "too_large" };
    return { trouble: PROXY_CANNOT_REACH_IT.includes(response.status) ? "offline" : "fault" };
  } catch {
    return { trouble: "offline" };
  } finally {
    clearTimeout(timer);
  }
}

// Whether the same request can succeed later.
export const mayPass = (trouble) => trouble === "offline" || trouble === "wrong_key";
