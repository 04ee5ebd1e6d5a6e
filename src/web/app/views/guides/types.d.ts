// What the Guides view reads of the server's answers.

export interface Topic {
  goal?: string | null;
  action?: string | null;
}

export interface Article extends Topic {
  slug: string;
  section: string;
  /** Null until it has been written. */
  title: string | null;
  last: { status: string; reason: string | null; may_mean: string[]; at: string } | null;
}

export interface Centre {
  title: string | null;
  base_url: string | null;
  articles: Article[];
  may_browse: boolean;
}

export type Piece =
  "end" | { element?: keyof HTMLElementTagNameMap; link?: string; picture?: string; text?: string };

export interface BuildRequest {
  articles: Topic[];
  title?: string;
  base_url?: string;
}
