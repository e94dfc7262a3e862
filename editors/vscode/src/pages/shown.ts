/** What a page that follows the workspace is sent: its content, or why there is none. */
export type Shown<Content> = { content: Content } | { failure: string };
