-- Commands are coroutines, so that a talk with the server and the user reads from top to bottom.

local markup = require('skillsight.markup')

local M = {}

local function resume(thread, ...)
  local ok, failure = coroutine.resume(thread, ...)
  if not ok then
    local message = type(failure) == 'table' and M.explain(failure)
    vim.notify(message or debug.traceback(thread, failure), vim.log.levels.ERROR)
  end
end

--- @param failure { message: string, data?: { hint?: string } } as the server sends one
function M.explain(failure)
  local hint = vim.tbl_get(failure, 'data', 'hint') or ''
  return markup.plain(vim.trim(failure.message .. ' ' .. hint))
end

function M.say(message, level)
  vim.notify(markup.plain(message), level)
end

--- Run `work`, and report its failure.
function M.start(work, ...)
  resume(coroutine.create(work), ...)
end

--- End the task with a message for the user.
function M.fail(message)
  error({ message = message })
end

--- Wait for what `begin` passes to its callback. If it never calls that, the task ends here.
function M.await(begin)
  local thread = coroutine.running()
  begin(vim.schedule_wrap(function(...)
    resume(thread, ...)
  end))
  return coroutine.yield()
end

return M
