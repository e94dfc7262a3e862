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
    description: How far back to look, in hours, days, weeks or months
  limit:
    type: int
    default: 30
pipeline:
  - evaluate: |
      () => {
        const units = {h: 1, hour: 1, 小时: 1, d: 24, day: 24, 天: 24, w: 168, week: 168, 周: 168, month: 744, 个月: 744, year: 8784};
        const [, count, unit] = ${{ args.window }}.trim().toLowerCase()
          .match(/^(?:the )?(?:last|past|过去|最近)? *(\d+(?:\.\d+)?)? *(\S+?)s?$/) ?? [];
        const hours = units[unit] * (count ?? 1);
        if (!hours) throw new Error('"${{ args.window }}" is no time window. Write it like "24 hours" or "2 weeks".');
        const since = Math.floor(Date.now() / 1000 - hours * 3600);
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
