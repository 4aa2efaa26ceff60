// Requests to the HTTP API.

/**
 * Returns the answer's JSON, or throws the server's own words.
 * @param {string} path after /api/v1/
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
export async function request(path, options) {
  return (await respond(path, options)).json();
}

/** @type {(path: string, options?: RequestInit) => Promise<Response>} */
export async function respond(path, options) {
  const response = await fetch(`/api/v1/${path}`, options);
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** @type {(path: string, body: object) => Promise<any>} */
export const post = (path, body) => request(path, { method: "POST", body: JSON.stringify(body) });

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
