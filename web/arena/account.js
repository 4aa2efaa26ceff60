// Signing in and out. The page never offers to send a password over a connection that others could read.

/** @import { Hello } from "./types.js" */

import { all, byId, setText, typed } from "../lib/dom.js";
import { request, sentence } from "./link.js";

/** @type {(hello: Hello, changed: () => void) => void} */
export function showAccount(hello, changed) {
  const dialog = typed("sign-in", HTMLDialogElement);
  const password = typed("password", HTMLInputElement);
  for (const button of all(".dismiss")) button.onclick = () => button.closest("dialog")?.close();

  byId("or-https").hidden = !hello.https;
  typed("https", HTMLAnchorElement).href = `https://${location.host}/${location.hash}`;
  setText(byId("account"), hello.admin ? `Sign out ${hello.admin}` : "Sign in");
  byId("account").onclick = () => {
    setText(byId("refusal"), "");
    if (hello.admin) request("sign-out", {}).then(changed, changed);
    else (hello.private ? dialog : typed("exposed", HTMLDialogElement)).showModal();
  };
  byId("password-form").onsubmit = async (event) => {
    event.preventDefault();
    const who = { name: typed("name", HTMLInputElement).value.trim(), password: password.value };
    password.value = "";
    setText(byId("refusal"), "");
    try {
      await request("sign-in", who);
      dialog.close();
      changed();
    } catch (error) {
      setText(byId("refusal"), sentence(error));
      password.focus();
    }
  };
}
