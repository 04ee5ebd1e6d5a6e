/** @type {import("../types").View} */
export const live = {
  name: "live",
  title: "Live",
  about: "",
  needsSite: false,
  show() {},
};
