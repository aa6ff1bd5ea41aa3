// Requests whose replies the caller handles itself.

/** Signing in again in another tab changes the token, so the cookie is fresher than the page. */
export function csrfToken() {
  return document.cookie.match(/(?:^|; )faithreview_csrf=(\w+)/)?.[1] ?? document.body.dataset.csrf;
}

/** Resolves to `{status, text}`. The status is 0 when the server could not be reached. */
export async function request(method, url, values = {}) {
  // htmx lets an element have one request at a time, so each gets an element of its own.
  const source = document.body.appendChild(document.createElement("span"));
  source.dataset.ownErrors = "";
  let reply = { status: 0, text: "" };
  const handler = (_, { xhr }) => (reply = { status: xhr.status, text: xhr.responseText });
  await htmx.ajax(method, url, { source, values, handler }).catch(() => {});
  source.remove();
  return reply;
}

export function explain({ status, text }) {
  if (status === 0) return "The server cannot be reached.";
  if (status === 401 || status === 403) return "You are signed out.";
  if (status === 404) return "This is no longer there, or you no longer have access.";
  return status === 422 ? text : "The server ran into an error.";
}
