-- The questions that stand between a request and its running.

local dialogs = require('skillsight.dialogs')

local M = {}

--- In a task: ask the server, and again once the user has given the trust or confirmation it lacked.
function M.ask(server, name, params)
  local result, failure = server:try(name, params)
  local code = failure and vim.tbl_get(failure, 'data', 'code')
  if code == 'needs-trust' then
    local question = ' Trust it, so that its skills can run and your agent can start in it?'
    dialogs.confirm(failure.message .. question, 'Trust this project')
    server:ask('skillsight.trust')
    return M.ask(server, name, params)
  elseif code == 'needs-confirmation' and not params.confirmed then
    dialogs.confirm(failure.message, 'Go on')
    return M.ask(server, name, vim.tbl_extend('force', params, { confirmed = true }))
  end
  return failure and error(failure) or result
end

return M
