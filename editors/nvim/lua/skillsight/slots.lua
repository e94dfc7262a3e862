-- Asking for slots. The server judges every value.

local dialogs = require('skillsight.dialogs')

local M = {}

local function ask_for(slot, value, problem)
  local about = slot.help ~= '' and slot.help or slot.placeholder
  local prompt = dialogs.line(problem, slot.label, not slot.required and 'optional', about)
  value = value or slot.default
  if #slot.options == 0 then
    local examples = vim
      .iter(slot.suggestions)
      :take(3)
      :map(function(suggestion)
        return suggestion.value
      end)
      :join(', ')
    prompt = dialogs.line(prompt, examples ~= '' and 'such as ' .. examples)
    return dialogs.input(
      prompt,
      { default = value, completion = slot.type == 'file' and 'file' or nil }
    )
  end
  local options = vim.list_slice(slot.options)
  if not slot.required and slot.default == '' then
    table.insert(options, { value = '', label = '(none)' })
  end
  return dialogs.pick(prompt, options, function(option)
    return dialogs.line(option.label, option.value == slot.default and 'default')
  end).value
end

--- In a task: ask until `check` finds nothing wrong with `values`, which is changed in place.
--- @param check fun(values: table): { key: string, message: string, missing: boolean }[]
--- @param every boolean? whether to ask for each slot once, even one that could be left out
function M.fill(slots, values, check, every)
  local by_key = {}
  for _, slot in ipairs(slots) do
    by_key[slot.key] = slot
  end
  local function settle(wanted)
    for _, problem in ipairs(check(values)) do
      local slot = by_key[problem.key]
      if slot and (not wanted or wanted == slot) then
        local asked_before = values[slot.key] ~= nil
        values[slot.key] = ask_for(slot, values[slot.key], asked_before and problem.message)
        return settle(wanted)
      end
    end
  end
  for _, slot in ipairs(every and slots or {}) do
    values[slot.key] = ask_for(slot)
    settle(slot)
  end
  settle()
end

return M
