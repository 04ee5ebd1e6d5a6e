/** @type {import("../types").View} */
export const logins = {
  name: "logins",
  title: "Logins",
  about: "",
  needsSite: false,
  show() {},
};
