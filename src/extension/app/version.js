// `pwg extension install` writes the real version here.
export const VERSION = "";
