// Request interception does not see a WebSocket's handshake. So each socket is created in a turn of
// its own, during which pwg has the browser add the user's headers if the socket is for the site.

/**
 * @param {string} header The name of the header that begins and ends a turn.
 * @param {string} token Shows pwg that a request is from this script, and not from the page.
 */
function takeTurns(header, token) {
  const Request = globalThis.XMLHttpRequest;
  if (!Request) return; // It is a service worker, whose sockets never get the headers.
  const { open, setRequestHeader, send } = Request.prototype;
  const [{ apply, construct }, Url, origin] = [Reflect, URL, globalThis.origin];

  /**
   * Waits for pwg, which answers this request itself.
   * @param {string} url The socket that begins a turn, or nothing to end it.
   * @returns {boolean} Whether pwg has answered.
   */
  function tell(url) {
    try {
      const request = new Request();
      apply(open, request, ["GET", `${origin}/.pwg-handshake`, false]);
      apply(setRequestHeader, request, [header, `${token} ${url}`]);
      apply(send, request, []);
      return true;
    } catch {
      return false; // The page's policy forbids the request.
    }
  }

  globalThis.WebSocket = new Proxy(WebSocket, {
    construct(original, args, target) {
      const url = args.length > 0 && Url.parse(String(args[0]), globalThis.document?.baseURI ?? location.href)?.href;
      if (!url || !tell(url)) return construct(original, args, target);
      try {
        return construct(original, [url, ...args.slice(1)], target);
      } finally {
        tell("");
      }
    },
  });
}
