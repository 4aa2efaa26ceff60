// Requests to the JSON API, for what the frames socket does not carry.

const TIMEOUT = 8000; // ms

/**
 * Asks a route under /api/v1. It throws the server's own words if that refuses.
 * @type {(method: string, path: string, body?: object) => Promise<any>}
 */
export async function request(method, path, body) {
  const response = await fetch(`/api/v1/${path}`, {
    method,
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT),
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

/**
 * Runs a task again and again while the page is in sight. A slow task gets longer rests, so that a
 * large world or a busy server is asked less often.
 * @type {(rest: number, task: () => Promise<void>, failed?: (error: any) => void) => Promise<never>}
 */
export async function poll(rest, task, failed) {
  for (;;) {
    const start = performance.now();
    if (!document.hidden) await task().catch((error) => failed?.(error));
    const wait = Math.min(2000, Math.max(rest, 2 * (performance.now() - start)));
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}
