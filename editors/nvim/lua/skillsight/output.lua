-- A run's output, in a buffer that grows while the run writes.

local buffers = require('skillsight.buffers')
local servers = require('skillsight.server')
local task = require('skillsight.task')

local M = {}

--- The runs of this editor's servers, by id. While one is running, `pieces` holds its output.
--- @type table<string, { pieces: string[]?, buffer: integer?, client: integer?, asked: table<integer, true> }>
local followed = {}

--- Rows as plain text, in columns.
local function aligned(rows)
  local widths = {}
  for _, row in ipairs(rows) do
    for at, cell in ipairs(row) do
      row[at] = cell:gsub('%s+', ' ')
      widths[at] = math.max(widths[at] or 0, vim.fn.strdisplaywidth(row[at]))
    end
  end
  table.insert(
    rows,
    2,
    vim.tbl_map(function(width)
      return ('─'):rep(width)
    end, widths)
  )
  local lines = vim.tbl_map(function(row)
    for at = 1, #row - 1 do
      row[at] = row[at] .. (' '):rep(widths[at] - vim.fn.strdisplaywidth(row[at]))
    end
    return table.concat(row, '  ')
  end, rows)
  return table.concat(lines, '\n')
end

--- It takes the place of the Markdown, whose escapes would show.
local function fill_with_table(buffer, rows)
  buffers.fill(buffer, aligned(rows))
  vim.bo[buffer].filetype = 'text'
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.wo[window][0].wrap = false
    vim.api.nvim_win_set_cursor(window, { 1, 0 })
  end
end

local function outcome(run)
  if run.status == 'success' and vim.trim(run.output) == '' then
    return 'It succeeded, and its result is empty.'
  end
  return run.reason and ('\n\n---\n\n%s: %s'):format(run.status, run.reason) or ''
end

local function announce(run)
  local name = run.target.id .. (run.revision and ' at ' .. run.revision or '')
  local message = ('%s: %s. %s'):format(name, run.status, run.reason or '')
  local well = run.status == 'success' or run.status == 'canceled'
  task.say(vim.trim(message), well and vim.log.levels.INFO or vim.log.levels.WARN)
end

function M.updated(update)
  local run, running = update.run, update.run.status == 'running'
  local known = followed[run.runId] or { asked = {} }
  followed[run.runId] = known
  if known.buffer and vim.api.nvim_buf_is_loaded(known.buffer) then
    buffers.append(known.buffer, update.appended .. (running and '' or outcome(run)))
  end
  for _, question in ipairs(run.questions) do
    if not known.asked[question.number] then
      known.asked[question.number] = true
      task.say(('%s asks: %s Use `:Skillsight answer`.'):format(run.target.id, question.prompt))
    end
  end
  if running then
    known.pieces = known.pieces or {}
    table.insert(known.pieces, update.appended)
  else
    known.pieces = nil
    announce(run)
    if known.buffer and run.status == 'success' then
      task.start(function()
        local rows = servers.of(known.client):ask('skillsight/runs', { runId = run.runId }).table
        if rows and vim.api.nvim_buf_is_loaded(known.buffer) then
          fill_with_table(known.buffer, rows)
        end
      end)
    end
  end
end

--- A server that has gone sends no last update for its runs.
function M.lost(client_id)
  for _, known in pairs(followed) do
    if known.client == client_id and known.pieces then
      known.pieces = nil
      if vim.api.nvim_buf_is_loaded(known.buffer) then
        buffers.append(known.buffer, '\n\n---\n\nThe server stopped before this run ended.')
      end
    end
  end
end

--- In a task.
function M.show(server, run_id)
  local found = server:ask('skillsight/runs', { runId = run_id })
  local run = found.runs[1]
  local known = followed[run.runId] or {}
  if run.status == 'running' and followed[run.runId] and not known.pieces then
    found = server:ask('skillsight/runs', { runId = run_id }) -- It has ended meanwhile.
    run = found.runs[1]
  end
  local live = run.status == 'running' and known.pieces
  local text = live and table.concat(live) or run.output .. outcome(run)
  local buffer = buffers.report(run.target.id .. '/' .. run.runId:sub(1, 8), text, 'markdown')
  if found.table then
    fill_with_table(buffer, found.table)
  elseif live then
    known.buffer, known.client = buffer, server.client.id
    vim.api.nvim_win_set_cursor(0, { vim.api.nvim_buf_line_count(buffer), 0 })
  end
end

return M
