// What the routes under /app/logins and /app/secrets answer. None of it holds a secret.

/** A site and profile, with the address at which its crawls begin. */
export interface Target {
  host: string;
  profile: string;
  start: string | null;
}

export interface SiteLogins extends Target {
  needs_login: boolean;
  saved: SavedLogin[];
}

/** It has either `error` or the keys of its kind. */
export interface SavedLogin {
  kind: "password" | "session" | "config";
  time: string;
  in_use: boolean;
  error?: string;
  account?: { url: string; username: string; click: string };
  has_seed?: boolean;
  in_keyring?: boolean;
  cookies?: number;
  has_storage?: boolean;
  file?: string;
}

export interface Saved extends Target {
  imported?: { left_out: string[]; has_refresh_token: boolean };
}

export interface Secret {
  name: string;
  origin: string;
  in_keyring: boolean;
}
