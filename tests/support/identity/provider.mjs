// An OpenID Connect provider on loopback. It believes any name, and gives it as the email address.
// Usage: node provider.mjs PORT REDIRECT_URI

import { createServer } from "node:http";
import Provider from "oidc-provider";

const [port, redirect] = process.argv.slice(2);
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "faithreview", client_secret: "a test secret", redirect_uris: [redirect] }],
  claims: { email: ["email", "email_verified"], profile: ["name"] },
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false } },
  findAccount: (_, sub) => ({
    accountId: sub,
    claims: () => ({ sub, name: "A Name", email: sub, email_verified: !sub.startsWith("unverified") }),
  }),
});

async function signIn(request, response) {
  const accountId = new URL(request.url, provider.issuer).searchParams.get("login");
  if (!accountId) {
    response.setHeader("Content-Type", "text/html");
    return response.end('<form><label>Login <input name="login"></label><button>Continue</button></form>');
  }
  const grant = new provider.Grant({ accountId, clientId: "faithreview" });
  grant.addOIDCScope("openid email profile");
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

const answer = provider.callback();
createServer((request, response) => (request.url.startsWith("/interaction/") ? signIn : answer)(request, response)).listen(port, "127.0.0.1");
