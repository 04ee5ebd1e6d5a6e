/** @type {import("../types").View} */
export const guides = {
  name: "guides",
  title: "Guides",
  about: "",
  needsSite: true,
  show() {},
};
