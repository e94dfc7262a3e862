-- The configuration behind `vim.lsp.enable('skillsight')`.

local servers = require('skillsight.server')

--- For a command in the server's code actions and lenses that needs a word with the user first.
local function intercept(work)
  return function(command, context)
    require('skillsight.task').start(function()
      work(servers.of(context.client_id), servers.without_nulls(command.arguments[1]))
    end)
  end
end

--- @type vim.lsp.Config
return {
  cmd = { 'skillsight', 'serve' },
  filetypes = { 'markdown', 'yaml', 'json' },
  init_options = { plugin = true, protocolVersion = servers.PROTOCOL_VERSION },

  -- A skill at home is in no repository, and is best judged together with the open project.
  root_dir = function(buffer, use)
    local running = vim.lsp.get_clients({ name = 'skillsight' })[1]
    use(vim.fs.root(buffer, '.git') or running and running.root_dir or vim.fn.getcwd())
  end,

  commands = {
    -- The server's sign that a completion such as `slot=` leads on to values.
    ['editor.action.triggerSuggest'] = vim.schedule_wrap(function()
      vim.lsp.completion.get()
    end),
    ['skillsight.run'] = intercept(function(server, params)
      local is_workflow = params.target.kind == 'workflow'
      require(is_workflow and 'skillsight.workflows' or 'skillsight.running').run(server, params)
    end),
    ['skillsight.fix'] = intercept(function(server, params)
      require('skillsight.fixing').fix_saved(server, params)
    end),
    ['skillsight.eval'] = intercept(function(server, params)
      require('skillsight.triggers').run(server, params)
    end),
    ['skillsight.mountWorkflows'] = intercept(function(server, params)
      require('skillsight.workflows').mount(server, params)
    end),
  },

  handlers = require('skillsight.notifications'),

  on_exit = vim.schedule_wrap(function(_, _, client_id)
    require('skillsight.output').lost(client_id)
  end),
}
