description: The public figures of some GitHub users or organisations
domain: api.github.com
browser: false
args:
  accounts:
    type: str
    required: true
    description: Names or profile addresses, with commas or line breaks between them
pipeline:
  - evaluate: |
      (${{ args.accounts }}.match(/[^\s,;@]+/g) ?? [])
        .map((each) => ({login: each.replace(/^.*github\.com\/([^/?]+).*/, '$1')}))
  - fetch: https://api.github.com/users/${{ item.login | urlencode }}
  - map:
      account: ${{ item.login }}
      followers: ${{ item.followers }}
      repositories: ${{ item.public_repos }}
      gists: ${{ item.public_gists }}
      url: ${{ item.html_url }}
      error: ${{ item.error }}
columns: [account, followers, repositories, url, error]
