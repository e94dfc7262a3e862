-- The page that explains one name: the server's Markdown, with its files as links.

local markup = require('skillsight.markup')

local function follow_link(page)
  page:follow_link()
end

--- @type skillsight.PageKind
return {
  ask = function(server, page)
    return server:try('skillsight/why', { name = page.argument })
  end,
  lines = function(page)
    return vim.tbl_map(markup.markdown, vim.split(vim.trim(page.answer.page), '\n'))
  end,
  keys = { ['<CR>'] = { 'Open the file', follow_link }, gf = { 'Open the file', follow_link } },
  help = 'Enter: open the file    q: close',
}
