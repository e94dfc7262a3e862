-- The command and the autocommands. All else is loaded when it is first used.

if vim.g.loaded_skillsight or vim.fn.has('nvim-0.11') == 0 then
  return
end
vim.g.loaded_skillsight = true

vim.api.nvim_create_user_command('Skillsight', function(call)
  require('skillsight.commands').execute(call.fargs)
end, {
  nargs = '*',
  desc = 'List, explain and run agent skills',
  complete = function(typed, line, column)
    return require('skillsight.commands').complete(typed, line:sub(1, column))
  end,
})

local group = vim.api.nvim_create_augroup('skillsight', {})

vim.api.nvim_create_autocmd('BufReadCmd', {
  group = group,
  pattern = 'skillsight://*',
  desc = "Read a file that only Skillsight's server can reach",
  callback = function(event)
    require('skillsight.files').read(event.buf)
  end,
})

vim.api.nvim_create_autocmd('BufReadCmd', {
  group = group,
  pattern = 'skillsight-page://*',
  desc = "Draw one of Skillsight's pages",
  callback = function(event)
    require('skillsight.pages').read(event.buf)
  end,
})

vim.api.nvim_create_autocmd('BufNewFile', {
  group = group,
  desc = "Read a missing file that Skillsight's server has",
  callback = function(event)
    if package.loaded['skillsight.server'] then
      require('skillsight.files').read_if_remote(event.buf)
    end
  end,
})

-- Not `on_init` and `on_attach`, which a user's own configuration would replace.
vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  desc = "Show only one Skillsight server's diagnostics in a buffer",
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'skillsight' then
      require('skillsight.server').attached(client, event.buf)
    end
  end,
})
