/** @type {import("../types").View} */
export const chat = {
  name: "chat",
  title: "Chat",
  about: "",
  needsSite: true,
  show() {},
};
