-- `:Skillsight`: its subcommands, and their completion.

local dialogs = require('skillsight.dialogs')
local running = require('skillsight.running')
local servers = require('skillsight.server')
local skills = require('skillsight.skills')
local task = require('skillsight.task')

local M = {}

local COMPLETE_MILLISECONDS = 2000

local function listed(server, request, list)
  return (server:wait_for(request, nil, COMPLETE_MILLISECONDS) or {})[list] or {}
end

--- A completer for the first argument: one field of each item in one of the server's lists.
local function each_of(request, list, field)
  return function(server, earlier)
    return vim.tbl_map(function(item)
      return item[field]
    end, #earlier == 0 and listed(server, request, list) or {})
  end
end

local skill_names = each_of('skillsight/skills', 'skills', 'name')
local service_ids = each_of('skillsight/services', 'items', 'id')

local function run_words(server, earlier, typed)
  local words = vim.list_extend(service_ids(server, earlier), skill_names(server, earlier))
  for _, service in ipairs(earlier[1] and listed(server, 'skillsight/services', 'items') or {}) do
    for _, slot in ipairs(service.id == earlier[1] and service.slots or {}) do
      table.insert(words, slot.key .. '=')
      for _, option in ipairs(typed:find('=') and slot.suggestions or {}) do
        table.insert(words, slot.key .. '=' .. option.value)
      end
    end
  end
  return words
end

--- Each has what it does, and may have what completes its arguments.
local SUBCOMMANDS = {
  skills = { skills.skills },
  why = { skills.why, skill_names },
  mode = { skills.mode, each_of('skillsight/modes', 'modes', 'id') },
  sync = { skills.sync },
  reload = { skills.reload },
  run = { running.run_named, run_words },
  runs = { running.runs, each_of('skillsight/runs', 'runs', 'runId') },
  jobs = { running.jobs },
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
