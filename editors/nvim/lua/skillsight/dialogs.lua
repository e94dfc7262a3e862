-- Questions, through `vim.ui`. One that is dismissed ends its task.

local buffers = require('skillsight.buffers')
local task = require('skillsight.task')

local M = {}

local function answer(ask)
  return task.await(function(resume)
    ask(function(given)
      if given ~= nil then
        resume(given)
      end
    end)
  end)
end

--- The parts that are there, on one line.
function M.line(...)
  local parts = {}
  for index = 1, select('#', ...) do
    local part = select(index, ...)
    if part and part ~= '' then
      table.insert(parts, (part:gsub('%s+', ' ')))
    end
  end
  return table.concat(parts, ' · ')
end

function M.pick(prompt, items, describe)
  if #items == 0 then
    task.fail(prompt .. ': there are none.')
  end
  return answer(function(done)
    vim.ui.select(items, { prompt = prompt, format_item = describe or tostring }, done)
  end)
end

--- It returns a list. `vim.ui` has no way to choose several.
function M.pick_one_or_all(prompt, items, describe)
  local choices = #items > 1 and vim.list_extend({ items }, items) or items
  local chosen = M.pick(prompt, choices, function(item)
    return item == items and ('All %d'):format(#items) or describe(item)
  end)
  return chosen == items and items or { chosen }
end

--- Do one of `actions`, each a label and a function.
function M.choose(prompt, actions)
  M.pick(prompt, actions, function(action)
    return action[1]
  end)[2]()
end

--- @param options { default?: string, completion?: string }?
function M.input(prompt, options)
  return answer(function(done)
    vim.ui.input(vim.tbl_extend('force', options or {}, { prompt = prompt .. ': ' }), done)
  end)
end

--- It returns only if the user agrees.
function M.confirm(question, agreement)
  answer(function(done)
    vim.ui.select({ agreement, 'Cancel' }, { prompt = question }, function(choice)
      done(choice == agreement or nil)
    end)
  end)
end

--- Like `confirm`, for a text that the user has to be able to scroll.
function M.review(name, text, agreement)
  local buffer = buffers.report(name, vim.trim(text), text:find('\n@@') and 'diff' or 'text')
  vim.wo[0][0].winbar = ('gy: %s    q: Cancel'):format(agreement:gsub('%%', '%%%%'))
  vim.bo[buffer].bufhidden = 'wipe'
  task.await(function(resume)
    vim.keymap.set('n', 'gy', function()
      vim.api.nvim_buf_delete(buffer, {})
      resume()
    end, { buffer = buffer, desc = agreement })
  end)
end

return M
