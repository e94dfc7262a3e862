-- The configuration behind `vim.lsp.enable('skillsight')`.

local server = require('skillsight.server')

--- @type vim.lsp.Config
return {
  cmd = { 'skillsight', 'serve' },
  filetypes = { 'markdown', 'yaml' },
  init_options = { plugin = true, protocolVersion = server.PROTOCOL_VERSION },

  -- A skill at home is in no repository, and is best judged together with the open project.
  root_dir = function(buffer, use)
    local running = vim.lsp.get_clients({ name = 'skillsight' })[1]
    use(vim.fs.root(buffer, '.git') or running and running.root_dir or vim.fn.getcwd())
  end,

  commands = {
    ['skillsight.run'] = function(command, context)
      require('skillsight.task').start(function()
        require('skillsight.running').run(server.of(context.client_id), command.arguments[1])
      end)
    end,
  },

  handlers = require('skillsight.news'),
}
