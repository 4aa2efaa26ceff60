/** Keeps the screen on while the page shows. Browsers offer this only to localhost and HTTPS. */
export function keepAwake() {
  if (!("wakeLock" in navigator)) return;
  /** @type {WakeLockSentinel | undefined} */
  let lock;
  const request = async () => {
    if (document.hidden || lock?.released === false) return;
    // A refusal, as on a low battery, only means that the screen may dim.
    lock = await navigator.wakeLock.request("screen").catch(() => undefined);
  };
  document.addEventListener("visibilitychange", request);
  document.addEventListener("pointerup", request); // Safari wants a gesture first
  request();
}
