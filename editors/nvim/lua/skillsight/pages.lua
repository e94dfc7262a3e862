-- Pages: buffers that show an answer of the server's, and follow the workspace as it changes.

local buffers = require('skillsight.buffers')
local files = require('skillsight.files')
local servers = require('skillsight.server')
local task = require('skillsight.task')

local M = {}

local SCHEME = 'skillsight-page://'
local BUFTYPE = 'nowrite' -- A session would bring back a `nofile` buffer empty.
local NAMESPACE = vim.api.nvim_create_namespace('skillsight.pages')
local HIGHLIGHTS = {
  Title = 'Title',
  Strong = '@markup.strong',
  Code = 'Special',
  Link = 'Underlined',
  Dim = 'Comment',
  Error = 'DiagnosticError',
  Warning = 'DiagnosticWarn',
  Fine = 'DiagnosticOk',
  Bar = 'DiagnosticInfo',
}

--- @class skillsight.Line: skillsight.Chunk[]
--- @field id string? the cursor stays on the line with this id when the page is drawn anew

--- @class skillsight.PageKind
--- @field ask fun(server: skillsight.Server, page: skillsight.Page): table?, table? as `try` does
--- @field lines fun(page: skillsight.Page, width: integer): skillsight.Line[]
--- @field keys table<string, { [1]: string, [2]: function, modes: string[]? }>
--- @field help string for the window's bar

--- @class skillsight.Page
--- @field buffer integer
--- @field kind skillsight.PageKind
--- @field argument string what follows the kind in the buffer's name
--- @field answer table? the server's latest
--- @field lines skillsight.Line[]
local Page = {}
Page.__index = Page

--- @type table<integer, skillsight.Page>
local open = {}

--- In a task. A page keeps to one project's server for as long as that runs.
function Page:server()
  if not (self.client and not self.client:is_stopped()) then
    self.client = servers.connect().client
  end
  return servers.of(self.client.id)
end

function Page:draw()
  local windows = vim.fn.win_findbuf(self.buffer)
  if not (windows[1] and (self.answer or self.failure)) then
    return
  end
  local info, ids = vim.fn.getwininfo(windows[1])[1], {}
  for _, window in ipairs(windows) do
    ids[window] = vim.tbl_get(self.lines, vim.api.nvim_win_get_cursor(window)[1], 'id')
  end
  self.lines = self.failure and { { { task.explain(self.failure), 'Error' } } }
    or self.kind.lines(self, info.width - info.textoff)
  self:_fill()
  for number, line in ipairs(self.lines) do
    for window, id in pairs(ids) do
      if line.id == id and vim.api.nvim_win_get_cursor(window)[1] ~= number then
        vim.api.nvim_win_set_cursor(window, { number, 0 })
      end
    end
  end
end

function Page:_fill()
  local texts = vim.tbl_map(function(line)
    return vim.iter(ipairs(line)):fold('', function(text, _, chunk)
      return text .. chunk[1]:gsub('%c', ' ')
    end)
  end, self.lines)
  buffers.fill(self.buffer, table.concat(texts, '\n'), BUFTYPE)
  vim.api.nvim_buf_clear_namespace(self.buffer, NAMESPACE, 0, -1)
  for number, line in ipairs(self.lines) do
    local column = 0
    for _, chunk in ipairs(line) do
      if chunk[2] then
        local mark = { end_col = column + #chunk[1], hl_group = 'Skillsight' .. chunk[2] }
        vim.api.nvim_buf_set_extmark(self.buffer, NAMESPACE, number - 1, column, mark)
      end
      column = column + #chunk[1]
    end
  end
end

--- Changes that come while the server is at work make for one more question.
function Page:refresh()
  self.is_stale = true
  task.start(function()
    local server = vim.fn.win_findbuf(self.buffer)[1] and self:server()
    while server and self.is_stale and not self.is_asking do
      self.is_stale, self.is_asking = false, true
      self.answer, self.failure = self.kind.ask(server, self)
      self.is_asking = false
      self:draw()
    end
  end)
end

--- Open the link under the cursor, or else the first on its line.
function Page:follow_link()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local uri, start = nil, 0
  for _, chunk in ipairs(self.lines[row] or {}) do
    uri = (not uri or start <= column) and chunk.uri or uri
    start = start + #chunk[1]
  end
  if uri then
    files.open_beside(uri)
  end
end

local function set_up_window(page)
  local options = vim.wo[0][0]
  options.wrap, options.linebreak, options.breakindent = true, true, true
  options.breakindentopt, options.cursorline, options.list = 'list:-1', true, false
  options.number, options.relativenumber, options.signcolumn = false, false, 'no'
  options.spell, options.winbar = false, '%#SkillsightDim#' .. page.kind.help .. '%<'
end

local function close()
  vim.cmd(vim.fn.winnr('$') + vim.fn.tabpagenr('$') > 2 and 'close' or 'enew')
end

local function attach(page)
  local buffer = page.buffer
  local group = vim.api.nvim_create_augroup('skillsight.page.' .. buffer, {})
  local function on(event, callback)
    vim.api.nvim_create_autocmd(event, { group = group, buffer = buffer, callback = callback })
  end
  on('BufWinEnter', function()
    set_up_window(page)
    vim.schedule(function()
      page:refresh()
    end)
  end)
  on('BufWipeout', function()
    open[buffer] = nil
  end)
  vim.keymap.set('n', 'q', close, { buffer = buffer, desc = 'Close' })
  for keys, binding in pairs(page.kind.keys) do
    vim.keymap.set(binding.modes or 'n', keys, function()
      task.start(binding[2], page)
    end, { buffer = buffer, desc = binding[1], nowait = true })
  end
  vim.bo[buffer].formatlistpat, vim.bo[buffer].filetype = '^- ', 'skillsight'
end

--- A page is made from its buffer's name alone, so that `:edit` and a session bring it back.
function M.read(buffer)
  for name, target in pairs(HIGHLIGHTS) do
    vim.api.nvim_set_hl(0, 'Skillsight' .. name, { link = target, default = true })
  end
  local name, argument = vim.api.nvim_buf_get_name(buffer):match('://(%a*)/?(.*)$')
  local kind = ({ overview = 'skillsight.overview', why = 'skillsight.why' })[name]
  buffers.fill(buffer, kind and 'Asking Skillsight…' or 'Skillsight has no such page.', BUFTYPE)
  if kind then
    local new = { buffer = buffer, kind = require(kind), argument = vim.uri_decode(argument) }
    open[buffer] = open[buffer] or setmetatable(new, Page)
    open[buffer].lines = {}
    attach(open[buffer])
  end
end

--- Go to a page, which `opener`, a modifier such as `tab`, places if it is in no window.
--- @return skillsight.Page
function M.show(server, name, argument, opener)
  local path = argument and name .. '/' .. vim.uri_encode(argument, 'rfc2396') or name
  local buffer = vim.fn.bufadd(SCHEME .. path)
  vim.bo[buffer].swapfile = false
  vim.fn.bufload(buffer)
  open[buffer].client = server.client
  if vim.fn.win_gotoid(vim.fn.win_findbuf(buffer)[1] or 0) == 0 then
    vim.cmd(('%s sbuffer %d'):format(opener, buffer))
  else
    vim.schedule(function()
      open[buffer]:refresh()
    end)
  end
  return open[buffer]
end

--- Have each page of a server ask again. One that is out of sight does so when it is next shown.
function M.changed(client_id)
  for _, page in pairs(open) do
    if page.client and page.client.id == client_id then
      page:refresh()
    end
  end
end

vim.api.nvim_create_autocmd('WinResized', {
  group = vim.api.nvim_create_augroup('skillsight.pages', {}),
  desc = "Fit Skillsight's pages to their windows",
  callback = function()
    for _, window in ipairs(vim.v.event.windows) do
      local page = open[vim.api.nvim_win_get_buf(window)]
      if page then
        page:draw()
      end
    end
  end,
})

return M
