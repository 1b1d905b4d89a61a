/** Lets the site open with no network after this visit. Where a browser has no service workers, it works online. */
export function keepOffline(): void {
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}
