description: New GitHub repositories about some keywords, the most starred first
domain: api.github.com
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
        const since = new Date(Date.now() - hours * 3600000).toISOString().slice(0, 19);
        const keywords = ${{ args.keywords }}.split(/[,;\n，、]/).map((each) => each.trim());
        return keywords.filter(Boolean).map((keyword) => ({keyword, since}));
      }
  - fetch:
      url: https://api.github.com/search/repositories
      params:
        # In quotes, so that a keyword is no qualifier.
        q: |-
          "${{ item.keyword | replace('"', ' ') }}" created:>${{ item.since }}Z
        sort: stars
        per_page: ${{ args.limit }}
  - evaluate: |
      () => {
        const failed = ${{ data }}.find((reply) => reply.error);
        if (failed) throw new Error(failed.error);
        const found = ${{ data }}.flatMap((reply) => reply.items);
        return [...new Map(found.map((each) => [each.id, each])).values()];
      }
  - map:
      name: ${{ item.full_name }}
      stars: ${{ item.stargazers_count }}
      description: ${{ item.description }}
      created: ${{ item.created_at }}
      url: ${{ item.html_url }}
  - sort: {by: stars, order: desc}
  - limit: ${{ args.limit }}
columns: [stars, url, description]
