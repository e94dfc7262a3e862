-- The subcommands for site adapters. An import shows the audit first, then offers the choice.

local buffers = require('skillsight.buffers')
local consent = require('skillsight.consent')
local dialogs = require('skillsight.dialogs')
local running = require('skillsight.running')
local task = require('skillsight.task')

local M = {}

local function describe(adapter)
  return dialogs.line(
    adapter.id,
    adapter.description,
    'reads ' .. table.concat(adapter.hosts, ', '),
    'needs ' .. adapter.needs,
    #adapter.columns > 0 and 'returns ' .. table.concat(adapter.columns, ', ')
  )
end

local function source_of(typed)
  if typed:find('^%w[%w+]+://') or typed:find('^[%w._-]+@[%w._-]+:') then
    local git, ref = unpack(vim.split(typed, '#'))
    return { git = git, ref = ref }
  end
  return {
    uri = vim.uri_from_fname(vim.fs.normalize(vim.fs.abspath(typed), { expand_env = false })),
  }
end

function M.import(server, typed, ...)
  local source =
    source_of(typed or dialogs.input('A file, a folder, or a git URL#ref', { completion = 'file' }))
  local params = vim.tbl_extend('force', source, { only = { ... }, choose = true })
  local result = consent.ask(server, 'skillsight.import', params)
  if #result.imported == 0 then
    return buffers.report('audit', vim.trim(result.text), 'text')
  end
  task.say(('Adapters: %d added, %d changed.'):format(#result.added, #result.changed))
end

function M.sync(server, source)
  local synced = consent.ask(server, 'skillsight.syncAdapters', { source = source })
  buffers.report('adapters', vim.trim(synced.text), 'text')
end

function M.remove(server, id)
  id = id or dialogs.pick('Site adapters', server:ask('skillsight/adapters').adapters, describe).id
  dialogs.confirm(('Remove the adapter %s?'):format(id), { 'Remove' })
  server:ask('skillsight.changeAdapters', { action = 'remove', id = id })
  task.say(('%s is removed.'):format(id))
end

function M.run(server, id, ...)
  id = id or dialogs.pick('Site adapters', server:ask('skillsight/adapters').adapters, describe).id
  running.run_with(server, { kind = 'adapter', id = id }, { ... })
end

return M
