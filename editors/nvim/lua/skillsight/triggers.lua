-- Trigger tests. The requests that went wrong go to the quickfix list.

local consent = require('skillsight.consent')
local markup = require('skillsight.markup')
local task = require('skillsight.task')

local M = {}

local TITLE = 'Skillsight trigger tests'

--- The server counts code points, and the list bytes.
local function entry(place, type, text)
  local buffer = vim.uri_to_bufnr(place.uri)
  vim.fn.bufload(buffer)
  local line = vim.api.nvim_buf_get_lines(buffer, place.line - 1, place.line, false)[1] or ''
  local column = vim.str_byteindex(line, 'utf-32', place.column - 1, false) + 1
  return { bufnr = buffer, lnum = place.line, col = column, type = type, text = markup.plain(text) }
end

--- An agent's failure says nothing about the skill, so it is a warning.
local function entries_of(result)
  local entries = {}
  for _, case in ipairs(result.cases) do
    if case.uri and (case.outcome == 'failed' or case.outcome == 'error') then
      local text = ('%s: “%s” %s'):format(case.skill, case.query, case.message)
      table.insert(entries, entry(case, case.outcome == 'failed' and 'E' or 'W', text))
    end
  end
  for _, problem in ipairs(result.problems) do
    if problem.severity == 'error' then
      table.insert(entries, entry(problem, 'E', problem.message))
    end
  end
  return entries
end

--- It replaces its own last list, and pushes no other aside when all is well.
local function fill_quickfix(entries)
  local is_ours = vim.fn.getqflist({ title = 0 }).title == TITLE
  if is_ours or #entries > 0 then
    vim.fn.setqflist({}, is_ours and 'r' or ' ', { title = TITLE, items = entries })
    vim.cmd('botright cwindow')
  end
end

local function summary(result)
  local lines = {}
  for _, skill in ipairs(result.skills) do
    local said = skill.blocked or skill.score and skill.score.text or 'No case was run.'
    local sentences = vim.list_extend({ said, skill.change }, skill.notes)
    table.insert(lines, ('%s: %s'):format(skill.name, table.concat(sentences, ' ')))
  end
  for _, note in ipairs(result.notes) do
    if not table.concat(lines):find(note, 1, true) then
      table.insert(lines, note)
    end
  end
  return table.concat(vim.list_extend(lines, { result.stopped }), '\n')
end

function M.run(server, params)
  local result = consent.ask(server, 'skillsight.eval', params)
  fill_quickfix(entries_of(result))
  task.say(summary(result), result.passed and vim.log.levels.INFO or vim.log.levels.WARN)
end

--- The words are names, and `--fresh`.
function M.run_named(server, ...)
  local names = vim.tbl_filter(function(word)
    return word ~= '--fresh'
  end, { ... })
  M.run(server, { names = names, fresh = #names < select('#', ...) })
end

return M
