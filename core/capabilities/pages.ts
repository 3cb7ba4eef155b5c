/** A document in a workspace such as Notion, as plain text. */
export interface Page {
  readonly title: string;
  readonly url: string;
  readonly text: string;
  readonly isCut: boolean;
}

export interface Pages {
  /** Undefined when the address is not this service's. One that the account cannot see is `not-found`. */
  pageAt(url: string): Promise<Page | undefined>;
}
