// A request that `webRequest` reports, in the form in which CDP would, and a site's cookies likewise.

/** A longer body is left out, and the request then counts as a write. */
const LONGEST_BODY = 1 << 16;

/** @type {Record<string, string>} */
const TYPES = { main_frame: "Document", sub_frame: "Document", xmlhttprequest: "XHR", script: "Script", stylesheet: "Stylesheet", image: "Image", beacon: "Ping", ping: "Ping" };

/**
 * @param {string} type
 * @returns {string} CDP's name for a kind of request.
 */
export function resourceType(type) {
  return TYPES[type] ?? "Other";
}

/**
 * @param {chrome.webRequest.OnBeforeRequestDetails} details
 * @returns {{hasPostData: boolean, postDataEntries?: {bytes: string}[]}} With no entries if the body cannot be read.
 */
export function bodyOf({ requestBody }) {
  if (!requestBody) return { hasPostData: false };
  const fields = Object.entries(requestBody.formData ?? {}).flatMap(([name, values]) => values.map((value) => [name, String(value)]));
  const parts = requestBody.formData ? [new TextEncoder().encode(String(new URLSearchParams(fields)))] : (requestBody.raw ?? []).map(({ bytes }) => bytes && new Uint8Array(bytes));
  const entries = parts.flatMap((bytes) => (bytes && bytes.length <= LONGEST_BODY ? [{ bytes: btoa(String.fromCharCode(...bytes)) }] : []));
  return { hasPostData: true, postDataEntries: entries.length === parts.length ? entries : undefined };
}

/**
 * @param {chrome.webRequest.HttpHeader[]} [headers]
 * @returns {Record<string, string>} The headers, less cookies.
 */
export function headersOf(headers = []) {
  return Object.fromEntries(headers.filter(({ name }) => !/cookie$/i.test(name)).map(({ name, value }) => [name, value ?? ""]));
}

/**
 * @param {chrome.webRequest.OnSendHeadersDetails} details
 * @param {object} [body] What `bodyOf` gave for it.
 * @returns {{resourceType: string, request: object}} The parameters of `Fetch.requestPaused`.
 */
export function asPaused({ method, url, type, requestHeaders }, body = { hasPostData: true }) {
  return { resourceType: resourceType(type), request: { method, url, headers: headersOf(requestHeaders), ...body } };
}

/**
 * @param {chrome.tabs.Tab} tab
 * @returns {Promise<object[]>} The cookies of its host, for any path, and of the domains above that it may read.
 */
export async function cookiesOf(tab) {
  const [url, storeId] = [tab.url ?? "", Reflect.get(tab, "cookieStoreId")];
  const { hostname } = new URL(url);
  const [sent, own] = await Promise.all([chrome.cookies.getAll({ url, storeId }), chrome.cookies.getAll({ domain: hostname, storeId })]);
  return [...sent, ...own.filter(({ domain }) => domain.replace(/^\./, "") === hostname)].map(({ name, value, domain, path, httpOnly, secure, sameSite, expirationDate }) => ({
    ...{ name, value, domain, path, httpOnly, secure, expires: expirationDate ?? -1 },
    sameSite: { strict: "Strict", lax: "Lax", no_restriction: secure ? "None" : undefined }[/** @type {string} */ (sameSite)],
  }));
}
