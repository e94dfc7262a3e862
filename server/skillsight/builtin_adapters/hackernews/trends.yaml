description: Recent Hacker News stories about some keywords, the most upvoted first
domain: hn.algolia.com
browser: false
args:
  keywords:
    type: str
    required: true
    description: With commas or line breaks between them
  window:
    type: str
    default: 7 days
    description: How far back to look, such as "24 hours". Any other wording means 30 days
  limit:
    type: int
    default: 30
pipeline:
  - evaluate: |
      () => {
        const [, count, unit] = ${{ args.window }}.match(/(\d*)\s*(hour|day|week|month)/i) ?? [, 30, 'day'];
        const hours = {hour: 1, day: 24, week: 168, month: 744}[unit.toLowerCase()] * (count || 1);
        const since = Math.floor(Date.now() / 1000) - hours * 3600;
        const keywords = ${{ args.keywords }}.split(/[,;\n，、]/).map((each) => each.trim());
        return keywords.filter(Boolean).map((keyword) => ({keyword, since}));
      }
  - fetch:
      url: https://hn.algolia.com/api/v1/search
      params:
        query: ${{ item.keyword }}
        tags: story
        numericFilters: created_at_i>${{ item.since }}
        hitsPerPage: ${{ args.limit }}
  - evaluate: |
      () => {
        const failed = ${{ data }}.find((reply) => reply.error);
        if (failed) throw new Error(failed.error);
        const found = ${{ data }}.flatMap((reply) => reply.hits);
        return [...new Map(found.map((each) => [each.objectID, each])).values()];
      }
  - map:
      title: ${{ item.title }}
      points: ${{ item.points }}
      comments: ${{ item.num_comments }}
      posted: ${{ item.created_at }}
      url: https://news.ycombinator.com/item?id=${{ item.objectID }}
      link: ${{ item.url }}
  - sort: {by: points, order: desc}
  - limit: ${{ args.limit }}
columns: [points, comments, title, url]
