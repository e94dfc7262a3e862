-- The one loop for every request that asks the user something first.

local dialogs = require('skillsight.dialogs')

local M = {}

--- The params that the user's answer adds to the request.
local function answer_to(preview)
  local text = preview.diff == '' and preview.text or preview.text .. '\n' .. preview.diff
  local labels = vim.tbl_map(function(choice)
    return choice.label
  end, preview.choices)
  local ask = text:find('\n') and dialogs.review or dialogs.confirm
  local params, selection = preview.choices[ask(text, labels)].params, preview.selection
  if selection then
    params[selection.param] = dialogs.pick_one_or_all(selection.title, selection.options)
  end
  return params
end

--- In a task: ask the server, and again with the user's answer for as long as it has a question.
function M.ask(server, name, params, was_trusted)
  local result, failure = server:try(name, params)
  local carrier = failure and failure.data or result or {}
  if carrier.code == 'needs-trust' and not was_trusted then
    local question = ' Trust it, so that its skills can run and your agent can start in it?'
    dialogs.confirm(failure.message .. question, { 'Trust this project' })
    server:ask('skillsight.trust', { jobId = params.jobId }) -- A job has its own workspace.
    return M.ask(server, name, params, true)
  elseif carrier.preview then
    local answered = vim.tbl_extend('force', params, answer_to(carrier.preview))
    return M.ask(server, name, answered, was_trusted)
  end
  vim.cmd.checktime() -- The request may have changed files that are open.
  return failure and error(failure) or result
end

return M
