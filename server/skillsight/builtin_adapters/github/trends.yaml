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
    description: How far back to look, such as "24 hours". Any other wording means 30 days
  limit:
    type: int
    default: 30
pipeline:
  - evaluate: |
      () => {
        const [, count, unit] = ${{ args.window }}.match(/(\d*)\s*(hour|day|week|month)/i) ?? [, 30, 'day'];
        const hours = {hour: 1, day: 24, week: 168, month: 744}[unit.toLowerCase()] * (count || 1);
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
