-- The subcommands for site adapters. An import shows the audit first, then offers the choice.

local buffers = require('skillsight.buffers')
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

local function audit_text(audit)
  local lines = { 'These can be imported:' }
  for _, adapter in ipairs(audit.imported) do
    table.insert(lines, '  ' .. describe(adapter))
  end
  vim.list_extend(lines, #audit.refused > 0 and { '', 'These cannot:' } or {})
  for _, each in ipairs(audit.refused) do
    local line = each.line and 'line ' .. each.line
    table.insert(lines, '  ' .. dialogs.line(each.id, each.file, line, each.reason))
  end
  table.insert(lines, '\nThe scan at import is no sandbox. Import only what you would install.')
  return table.concat(lines, '\n')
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
  local function read(more)
    return server:ask('skillsight.import', vim.tbl_extend('force', source, more))
  end
  local audit = read({ only = { ... }, dryRun = true })
  if #audit.imported == 0 then
    return buffers.report('audit', audit_text(audit), 'text')
  end
  dialogs.review('audit', audit_text(audit), 'Choose')
  local hashes = {}
  for _, adapter in ipairs(audit.imported) do
    hashes[adapter.id] = adapter.hash
  end
  local only = vim.tbl_map(function(adapter)
    return adapter.id
  end, dialogs.pick_one_or_all('Import', audit.imported, describe))
  -- The audit's digest covers all its adapters, so the chosen ones need a digest of their own.
  local chosen = read({ only = only, dryRun = true })
  for _, adapter in ipairs(chosen.imported) do
    if hashes[adapter.id] ~= adapter.hash then
      task.fail('The source has changed since the audit. Nothing was imported.')
    end
  end
  local done = read({ only = only, digest = chosen.digest })
  vim.notify(('Adapters: %d added, %d changed.'):format(#done.added, #done.changed))
end

function M.run(server, id, ...)
  id = id or dialogs.pick('Site adapters', server:ask('skillsight/adapters').adapters, describe).id
  running.run_with(server, { kind = 'adapter', id = id }, { ... })
end

return M
