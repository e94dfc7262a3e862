-- `:checkhealth skillsight`.

local servers = require('skillsight.server')
local task = require('skillsight.task')

local M = {}

local health = vim.health
local ANSWER_MILLISECONDS = 10000

local function check_setup()
  health.start('Setup')
  local missing, command = servers.missing(), vim.lsp.config.skillsight.cmd
  if missing then
    health.error(missing)
  elseif type(command) == 'table' then
    health.ok(('The command is `%s`.'):format(table.concat(command, ' ')))
  end
  if vim.lsp.is_enabled and not vim.lsp.is_enabled('skillsight') then -- Since 0.11.2.
    health.warn('The server does not start by itself.', "Call `vim.lsp.enable('skillsight')`.")
  end
end

local function check_server(server)
  local client = server.client
  health.start('The server for ' .. (client.root_dir or 'this editor'))
  local mismatch = server:mismatch()
  if mismatch then
    return health.error(mismatch)
  end
  health.ok(
    ('Skillsight %s, protocol %d.'):format(client.server_info.version, servers.PROTOCOL_VERSION)
  )
  local listed, failure = server:wait_for('skillsight/skills', nil, ANSWER_MILLISECONDS)
  if not listed then
    return health.error(task.explain(failure))
  end
  health.ok(('%d skills, in the mode %s.'):format(#listed.skills, listed.mode))
  for _, problem in ipairs(listed.problems) do
    health.warn(problem)
  end
  local services = server:wait_for('skillsight/services', nil, ANSWER_MILLISECONDS)
  if services and services.failure then
    health.warn(services.failure, services.status)
  elseif services then
    health.info(services.status)
  end
end

function M.check()
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('Skillsight needs Neovim 0.11 or later.')
  end
  check_setup()
  local clients = vim.lsp.get_clients({ name = 'skillsight' })
  if #clients == 0 then
    local log = vim.lsp.log.get_filename()
    health.info(('No server is running. If one failed to start, see %s.'):format(log))
  end
  for _, client in ipairs(clients) do
    check_server(servers.of(client.id))
  end
end

return M
