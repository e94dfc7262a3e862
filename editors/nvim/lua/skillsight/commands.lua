-- `:Skillsight`: its subcommands, and their completion.

local adapters = require('skillsight.adapters')
local agent = require('skillsight.agent')
local changes = require('skillsight.changes')
local dialogs = require('skillsight.dialogs')
local history = require('skillsight.history')
local market = require('skillsight.market')
local running = require('skillsight.running')
local servers = require('skillsight.server')
local skills = require('skillsight.skills')
local task = require('skillsight.task')
local triggers = require('skillsight.triggers')
local workflows = require('skillsight.workflows')

local M = {}

local COMPLETE_MILLISECONDS = 2000

local function listed(server, request, list)
  return (server:wait_for(request, nil, COMPLETE_MILLISECONDS) or {})[list] or {}
end

--- A completer for the first argument: one field of each item in one of the server's lists.
local function fields_of(request, list, field)
  return function(server, earlier)
    return vim.tbl_map(function(item)
      return item[field]
    end, #earlier == 0 and listed(server, request, list) or {})
  end
end

--- A completer for an item's id, and then for its slots and their values.
local function with_slots(request, list)
  return function(server, earlier, typed)
    local words = fields_of(request, list, 'id')(server, earlier)
    for _, item in ipairs(earlier[1] and listed(server, request, list) or {}) do
      for _, slot in ipairs(item.id == earlier[1] and item.slots or {}) do
        table.insert(words, slot.key .. '=')
        for _, option in ipairs(typed:find('=') and slot.suggestions or {}) do
          table.insert(words, slot.key .. '=' .. option.value)
        end
      end
    end
    return words
  end
end

local skill_names = fields_of('skillsight/skills', 'skills', 'name')

local function run_words(...)
  return vim.list_extend(with_slots('skillsight/services', 'items')(...), skill_names(...))
end

local agent_ids = fields_of('skillsight/status', 'hosts', 'id')
local row_names = fields_of('skillsight/status', 'skills', 'name')

local function switch_words(server, _, typed)
  if not vim.startswith(typed, '-') then
    return row_names(server, {})
  end
  local words = { '--local', '--shared', '--global', '--plugin', '--edit-skill', '--unused' }
  for _, id in ipairs(agent_ids(server, {})) do
    table.insert(words, '--host=' .. id)
  end
  return words
end

local function unify_words(server, _, typed)
  return vim.startswith(typed, '-') and { '--global', '--copy' } or row_names(server, {})
end

local function paths(_, earlier, typed)
  return #earlier == 0 and vim.fn.getcompletion(typed, 'file') or {}
end

--- Each has what it does, and may have what completes its arguments.
local SUBCOMMANDS = {
  skills = { skills.skills },
  why = { skills.why, skill_names },
  eval = { triggers.run_named, skill_names },
  mode = { skills.mode, fields_of('skillsight/modes', 'modes', 'id') },
  sync = { skills.sync },
  reload = { skills.reload },
  status = { skills.status, agent_ids },
  disable = { changes.switch('disable'), switch_words },
  hide = { changes.switch('hide'), switch_words },
  enable = { changes.switch('enable'), switch_words },
  unify = { changes.unify, unify_words },
  new = { changes.new },
  undo = { changes.undo },
  run = { running.run_named, run_words },
  runs = { history.runs, fields_of('skillsight/runs', 'runs', 'runId') },
  jobs = { history.jobs },
  import = { adapters.import, paths },
  adapter = { adapters.run, with_slots('skillsight/adapters', 'adapters') },
  ['sync-adapters'] = { adapters.sync },
  ['remove-adapter'] = { adapters.remove, fields_of('skillsight/adapters', 'adapters', 'id') },
  agent = { agent.choose, fields_of('skillsight/agent', 'found', 'preset') },
  settings = { agent.settings },
  trust = { agent.trust },
  unmount = { workflows.unmount, fields_of('skillsight/workflows', 'workflows', 'id') },
  mount = { workflows.mount_named, skill_names },
  workflow = { workflows.run_named, fields_of('skillsight/workflows', 'workflows', 'id') },
  answer = { workflows.answer },
  search = { market.search },
  install = { market.install },
  update = { market.update },
  uninstall = { market.uninstall },
}

local NAMES = vim.fn.sort(vim.tbl_keys(SUBCOMMANDS))

function M.execute(words)
  task.start(function()
    local name = words[1] or dialogs.pick('Skillsight', NAMES)
    if not SUBCOMMANDS[name] then
      task.fail(('`%s` is no subcommand. Use one of: %s.'):format(name, table.concat(NAMES, ', ')))
    end
    SUBCOMMANDS[name][1](servers.connect(), unpack(words, 2))
  end)
end

function M.complete(typed, line)
  local words = vim.api.nvim_parse_cmd(line:sub(1, #line - #typed), {}).args
  local candidates, server = NAMES, servers.running()
  if #words > 0 then
    local completer = vim.tbl_get(SUBCOMMANDS, words[1], 2)
    candidates = server and completer and completer(server, vim.list_slice(words, 2), typed) or {}
  end
  local matches = {}
  for _, candidate in ipairs(candidates) do
    local word = vim.fn.escape(candidate, ' \\')
    if vim.startswith(word, typed) and word ~= typed and not vim.list_contains(matches, word) then
      table.insert(matches, word)
    end
  end
  return matches
end

return M
