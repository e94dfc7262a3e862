-- The connection: finding or starting the server, and asking it.

local task = require('skillsight.task')

local M = {
  PROTOCOL_VERSION = 1,
  INSTALL = "With Python 3.11 or later, run `pipx install .` in a clone of Skillsight's repository.",
}

local START_MILLISECONDS = 60000

--- @class skillsight.Server
--- @field client vim.lsp.Client
local Server = {}
Server.__index = Server

--- Neovim 0.12 decodes JSON's null as `vim.NIL`, which counts as true.
function M.without_nulls(value)
  if type(value) == 'table' then
    for key, inner in pairs(value) do
      value[key] = M.without_nulls(inner)
    end
  elseif value == vim.NIL then
    return nil
  end
  return value
end

local function request(name, params)
  params = next(params or {}) and params or vim.empty_dict()
  if name:find('/') then
    return name, params
  end
  return 'workspace/executeCommand', { command = name, arguments = { params } }
end

--- In a task. It returns the result, or nil and the failure.
function Server:try(name, params)
  local method, sent = request(name, params)
  local failure, result = task.await(function(resume)
    if not self.client:request(method, sent, resume) then
      resume({ message = "Skillsight's server is no longer running." })
    end
  end)
  return M.without_nulls(result), M.without_nulls(failure)
end

--- In a task, which a failure ends.
function Server:ask(name, params)
  local result, failure = self:try(name, params)
  return failure and error(failure) or result
end

--- Like `try`, for where Neovim needs the answer before it goes on.
function Server:wait_for(name, params, milliseconds)
  local method, sent = request(name, params)
  local reply = self.client:request_sync(method, sent, milliseconds)
    or { err = { message = "Skillsight's server did not answer." } }
  return M.without_nulls(reply.result), M.without_nulls(reply.err)
end

--- What to tell the user if the two sides speak different versions of the protocol.
function Server:mismatch()
  local capabilities = self.client.server_capabilities
  local theirs = vim.tbl_get(capabilities, 'experimental', 'skillsight', 'protocolVersion') or 0
  if theirs ~= M.PROTOCOL_VERSION then
    return ("The plug-in speaks version %d of Skillsight's protocol, and the server version %d. Update the %s."):format(
      M.PROTOCOL_VERSION,
      theirs,
      theirs < M.PROTOCOL_VERSION and 'server' or 'plug-in'
    )
  end
end

--- @return skillsight.Server
function M.of(client_id)
  return setmetatable({ client = vim.lsp.get_client_by_id(client_id) }, Server)
end

--- The current buffer's server, or else any that is up.
function M.running()
  local client = vim.lsp.get_clients({ name = 'skillsight', bufnr = 0 })[1]
    or vim.lsp.get_clients({ name = 'skillsight' })[1]
  return client and not client:is_stopped() and M.of(client.id) or nil
end

--- Why the configured command cannot be started, if it cannot.
function M.missing()
  local command = vim.lsp.config.skillsight.cmd
  if type(command) == 'table' and vim.fn.executable(command[1]) == 0 then
    return ('`%s` was not found. %s'):format(command[1], M.INSTALL)
  end
end

local function find_root(config, buffer, use)
  if type(config.root_dir) == 'function' then
    return config.root_dir(buffer, use)
  end
  use(config.root_dir)
end

--- After a dropped connection, all the project's buffers are without a server.
local function attach_buffers(client)
  local config = vim.lsp.config.skillsight
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local options = vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer]
    if
      options
      and options.buftype == ''
      and vim.list_contains(config.filetypes, options.filetype)
    then
      find_root(config, buffer, function(root)
        if root == client.root_dir then
          vim.lsp.buf_attach_client(buffer, client.id)
        end
      end)
    end
  end
end

local function start()
  local config, buffer = vim.deepcopy(vim.lsp.config.skillsight), vim.api.nvim_get_current_buf()
  config.root_dir = task.await(function(resume)
    find_root(config, buffer, resume)
  end)
  local id = vim.lsp.start(config, { bufnr = buffer, attach = false })
  local client = id and vim.lsp.get_client_by_id(id)
  vim.wait(START_MILLISECONDS, function()
    return not client or client.initialized or client:is_stopped()
  end)
  if not (client and client.initialized) then
    task.fail(("Skillsight's server did not start. See %s."):format(vim.lsp.log.get_filename()))
  end
  attach_buffers(client)
  return M.of(id)
end

--- In a task. It starts a server if none is up, as after a dropped connection.
function M.connect()
  local missing = M.missing()
  return M.running() or missing and task.fail(missing) or start()
end

--- Two projects' servers may both report on one file. The attached one has the word.
function M.attached(client, buffer)
  for _, other in ipairs(vim.lsp.get_clients({ name = 'skillsight' })) do
    if not other.attached_buffers[buffer] and other ~= client then
      vim.diagnostic.reset(vim.lsp.diagnostic.get_namespace(other.id), buffer)
    end
  end
end

return M
