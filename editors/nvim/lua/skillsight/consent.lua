-- The questions that stand between a request and its running.

local dialogs = require('skillsight.dialogs')

local M = {}

--- Or would be, with the user's trust.
local function is_ready(server, params)
  local dry_run = server:ask('skillsight.run', vim.tbl_extend('force', params, { dryRun = true }))
  return vim.iter(dry_run.missing):all(function(lack)
    return lack.need == 'trust'
  end)
end

--- In a task: ask the server, and again once the user has agreed to what that needs.
function M.ask(server, name, params, is_trusted)
  local result, failure = server:try(name, params)
  local code = failure and vim.tbl_get(failure, 'data', 'code')
  if code == 'needs-trust' and not is_trusted then
    local question = ' Trust it, so that its skills can run and your agent can start in it?'
    dialogs.confirm(failure.message .. question, 'Trust this project')
    server:ask('skillsight.trust')
    return M.ask(server, name, params, true)
  elseif code == 'needs-confirmation' and not params.confirmed then
    if failure.message:find('\n') then -- It holds a diff or a preview.
      dialogs.review('approval', failure.message, 'Approve')
    else
      dialogs.confirm(failure.message, 'Go on')
    end
    return M.ask(server, name, vim.tbl_extend('force', params, { confirmed = true }))
  elseif code == 'not-ready' and name == 'skillsight.run' and not params.browser then
    local with_chromium = vim.tbl_extend('force', params, { browser = 'managed_cdp' })
    if is_ready(server, with_chromium) then
      local offer = ' Chromium would have no window and none of your logins.'
      dialogs.confirm(failure.message .. offer, 'Start Chromium for this run')
      return M.ask(server, name, with_chromium)
    end
  end
  return failure and error(failure) or result
end

return M
