/** @type {import("../types").View} */
export const access = {
  name: "access",
  title: "Access",
  about: "",
  needsSite: true,
  show() {},
};
