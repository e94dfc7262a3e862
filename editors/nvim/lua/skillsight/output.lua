-- A run's output, in a buffer that grows while the run writes.

local buffers = require('skillsight.buffers')
local task = require('skillsight.task')

local M = {}

--- The runs of this editor's servers, by id. While one is running, `pieces` holds its output.
--- @type table<string, { pieces: string[]?, buffer: integer?, client: integer?, asked: table<integer, true> }>
local followed = {}

local function outcome(run)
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
  local run = server:ask('skillsight/runs', { runId = run_id }).runs[1]
  local known = followed[run.runId] or {}
  if run.status == 'running' and followed[run.runId] and not known.pieces then
    run = server:ask('skillsight/runs', { runId = run_id }).runs[1] -- It has ended meanwhile.
  end
  local live = run.status == 'running' and known.pieces
  local text = live and table.concat(live) or run.output .. outcome(run)
  local buffer = buffers.report(run.target.id .. '/' .. run.runId:sub(1, 8), text, 'markdown')
  if live then
    known.buffer, known.client = buffer, server.client.id
    vim.api.nvim_win_set_cursor(0, { vim.api.nvim_buf_line_count(buffer), 0 })
  end
end

return M
