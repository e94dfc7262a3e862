-- Fixes that the server makes in a saved file, because no edit of the text can.

local task = require('skillsight.task')

local M = {}

local function undo_state(buffer)
  return vim.fn.undotree(buffer).seq_cur
end

--- A byte order mark is the option 'bomb', which `u` and `<C-r>` would leave as it is.
local function make_undoable(buffer)
  local fixed = undo_state(buffer)
  vim.api.nvim_create_autocmd('TextChanged', {
    buffer = buffer,
    callback = function()
      local state = undo_state(buffer)
      if state <= fixed then
        vim.bo[buffer].bomb = state < fixed
      end
    end,
  })
end

--- In a task.
function M.fix_saved(server, params)
  local buffer = vim.api.nvim_get_current_buf()
  if not params.only then
    vim.cmd('silent update')
  end
  local had_mark = vim.bo[buffer].bomb
  for _, file in ipairs(server:ask('skillsight.fix', params).failed) do
    task.say(file.reason, vim.log.levels.WARN)
  end
  vim.cmd.checktime(buffer)
  if had_mark and not vim.bo[buffer].bomb then
    make_undoable(buffer)
  end
end

return M
