/** @type {import("../types").View} */
export const actions = {
  name: "actions",
  title: "Actions",
  about: "",
  needsSite: true,
  show() {},
};
