-- Opening the server's files, including those that this machine cannot reach.

local buffers = require('skillsight.buffers')
local servers = require('skillsight.server')
local task = require('skillsight.task')

local M = {}

-- A jump sets the cursor as soon as the buffer is read, so reading has to block.
local READ_MILLISECONDS = 10000

local function fill(buffer, text)
  vim.b[buffer].skillsight_served = text
  buffers.fill(buffer, (text:gsub('\r?\n$', '')))
end

local function show(buffer, text, server)
  fill(buffer, text)
  vim.bo[buffer].filetype = vim.filetype.match({ buf = buffer }) or ''
  if vim.list_contains(server.client.config.filetypes or {}, vim.bo[buffer].filetype) then
    vim.lsp.buf_attach_client(buffer, server.client.id)
  end
end

local function fetch(buffer)
  local server = servers.running()
  if not server then
    return { message = "Skillsight's server is not running." }
  end
  local params = { uri = vim.uri_from_bufnr(buffer) }
  local file, failure = server:wait_for('skillsight/readFile', params, READ_MILLISECONDS)
  if file then
    show(buffer, file.text, server)
  end
  return failure
end

--- A `skillsight://` buffer.
function M.read(buffer)
  local failure = fetch(buffer)
  if failure then
    buffers.fill(buffer, '')
    vim.notify(task.explain(failure), vim.log.levels.WARN)
  end
end

--- Without a path map, a server's file looks like a new one here, in a folder that is missing.
function M.read_if_remote(buffer)
  local path = vim.api.nvim_buf_get_name(buffer)
  if vim.fn.isdirectory(vim.fs.dirname(path)) == 0 then
    fetch(buffer)
  end
end

--- In a task. Neovim cannot see for itself that a file on the server's side has changed.
function M.refresh(server)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local shown = vim.api.nvim_buf_is_loaded(buffer) and vim.b[buffer].skillsight_served
    local file = shown and server:try('skillsight/readFile', { uri = vim.uri_from_bufnr(buffer) })
    if file and file.text ~= shown and vim.api.nvim_buf_is_loaded(buffer) then
      fill(buffer, file.text)
    end
  end
end

function M.open(uri)
  local buffer = vim.uri_to_bufnr(uri)
  vim.bo[buffer].buflisted = true
  vim.cmd.buffer(buffer)
  local path = vim.api.nvim_buf_get_name(buffer)
  if vim.bo[buffer].buftype == '' and vim.fn.filereadable(path) == 0 then
    M.read(buffer)
  end
end

--- From a page or a report, a file opens in the window that the user came from, or in a new one.
function M.open_beside(uri)
  local previous = vim.fn.win_getid(vim.fn.winnr('#'))
  if vim.bo.buftype ~= '' then
    if previous ~= 0 and vim.bo[vim.api.nvim_win_get_buf(previous)].buftype == '' then
      vim.api.nvim_set_current_win(previous)
    else
      vim.cmd('aboveleft new')
      vim.bo.bufhidden = 'wipe'
    end
  end
  M.open(uri)
end

return M
