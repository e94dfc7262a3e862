-- Questions, through `vim.ui`. One that is dismissed ends its task.

local buffers = require('skillsight.buffers')
local markup = require('skillsight.markup')
local task = require('skillsight.task')

local M = {}

M.PLACES = { project = 'in this project', user = 'at home' }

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
  return markup.plain(table.concat(parts, ' · '))
end

function M.pick(prompt, items, describe)
  if #items == 0 then
    task.fail(prompt .. ': there are none.')
  end
  return answer(function(done)
    vim.ui.select(
      items,
      { prompt = markup.plain(prompt), format_item = describe or tostring },
      done
    )
  end)
end

--- It returns the `value`s of the chosen options. `vim.ui` has no way to choose several.
--- @param options { value: string, label: string, detail: string? }[]
function M.pick_one_or_all(prompt, options)
  local choices = #options > 1 and vim.list_extend({ options }, options) or options
  local chosen = M.pick(prompt, choices, function(option)
    return option == options and ('All %d'):format(#options) or M.line(option.label, option.detail)
  end)
  return vim.tbl_map(function(option)
    return option.value
  end, chosen == options and options or { chosen })
end

function M.pick_scope(prompt)
  return M.pick(prompt, { 'project', 'user' }, function(scope)
    return M.PLACES[scope]
  end)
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
    vim.ui.input(
      vim.tbl_extend('force', options or {}, { prompt = markup.plain(prompt) .. ': ' }),
      done
    )
  end)
end

--- It returns the number of the label that the user agrees to.
function M.confirm(question, labels)
  return answer(function(done)
    local choices = vim.list_extend(vim.list_slice(labels), { 'Cancel' })
    vim.ui.select(choices, { prompt = markup.plain(question) }, function(choice)
      local number = vim.fn.index(labels, choice or 'Cancel') + 1
      done(number > 0 and number or nil)
    end)
  end)
end

--- Like `confirm`, for a text that the user has to be able to scroll.
--- @param own_keys string[]? for each label, in place of `gy`, `g2`, `g3` and so on
function M.review(text, labels, own_keys)
  local buffer = buffers.report('review', vim.trim(text), text:find('\n@@') and 'diff' or 'text')
  vim.bo[buffer].bufhidden = 'wipe'
  return task.await(function(resume)
    local help = ''
    for number, label in ipairs(labels) do
      local keys = own_keys and own_keys[number] or number == 1 and 'gy' or 'g' .. number
      help = ('%s%s: %s  '):format(help, keys, label)
      vim.keymap.set('n', keys, function()
        vim.api.nvim_buf_delete(buffer, {})
        resume(number)
      end, { buffer = buffer, desc = label })
    end
    vim.wo[0][0].winbar = help:gsub('%%', '%%%%') .. 'q: Cancel%<'
  end)
end

--- It returns the text as the user has edited it, once they agree to it.
function M.edit(text, label)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden, vim.bo[buffer].modeline = 'wipe', false
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(text, '\n'))
  vim.api.nvim_open_win(buffer, true, { split = 'below' })
  vim.wo[0][0].winbar = ('gy: %s    :q: Cancel'):format(label)
  return task.await(function(resume)
    vim.keymap.set('n', 'gy', function()
      local lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
      vim.api.nvim_buf_delete(buffer, { force = true })
      resume(table.concat(lines, '\n'))
    end, { buffer = buffer, desc = label })
  end)
end

return M
