-- The overview of all skills in all agents, and its keys.

local changes = require('skillsight.changes')
local dialogs = require('skillsight.dialogs')
local skills = require('skillsight.skills')
local task = require('skillsight.task')

--- The line under the cursor, or the selected ones.
local function lines_meant(page)
  local first, last = vim.fn.line('v'), vim.fn.line('.')
  if vim.fn.mode() ~= 'n' then
    vim.cmd.normal({ vim.keycode('<Esc>'), bang = true })
  end
  return vim.list_slice(page.lines, math.min(first, last), math.max(first, last))
end

local function names_meant(page)
  local names = {}
  for _, line in ipairs(lines_meant(page)) do
    if line.name and not vim.list_contains(names, line.name) then
      table.insert(names, line.name)
    end
  end
  return names[1] and names or task.fail('Move the cursor to a skill first.')
end

local function switch(verb)
  return function(page)
    local params = { names = names_meant(page), host = page.host }
    changes.cure(page:server(), { operation = 'skillsight.' .. verb, params = params })
  end
end

local function narrow(page, host)
  page.host = host
  page:refresh()
end

local function enter(page)
  local line = lines_meant(page)[1] or {}
  if line.cure then
    changes.cure(page:server(), line.cure)
  elseif line.host then
    narrow(page, line.host ~= page.host and line.host or nil)
  else
    page:follow_link()
  end
end

local function choose_cure(page)
  local cures = (lines_meant(page)[1] or {}).cures or vim.tbl_get(page, 'answer', 'cures') or {}
  local cure = dialogs.pick('Cures', cures, function(cure)
    return dialogs.line(cure.title, cure.reason)
  end)
  changes.cure(page:server(), cure)
end

local function choose_agent(page)
  local choices = vim.list_extend({ { label = 'All agents in use' } }, page.hosts or {})
  local chosen = dialogs.pick('Agent', choices, function(host)
    return host.label
  end)
  narrow(page, chosen.id)
end

local function search(page)
  page.words = vim.trim(dialogs.input('Search', { default = page.words }))
  page:draw()
  for number, line in ipairs(page.lines) do
    if line.id == 'Skills' and vim.api.nvim_get_current_buf() == page.buffer then
      vim.api.nvim_win_set_cursor(0, { math.min(number + 2, #page.lines), 0 })
    end
  end
end

local function to_heading(step)
  return function(page)
    for number = vim.fn.line('.') + step, step > 0 and #page.lines or 1, step do
      if page.lines[number].is_heading then
        return vim.api.nvim_win_set_cursor(0, { number, 0 })
      end
    end
  end
end

local function with_server(subcommand)
  return function(page)
    subcommand(page:server())
  end
end

local ROWS = { 'n', 'x' }

--- @type skillsight.PageKind
return {
  ask = function(server, page)
    local status, failure = server:try('skillsight/status', { host = page.host })
    if status and not (page.host and page.hosts) then
      page.hosts = status.hosts
    end
    return status, failure
  end,
  lines = require('skillsight.overview_lines'),
  keys = {
    ['<CR>'] = { 'Open the skill, take the cure, or narrow to the agent', enter },
    K = {
      'Explain the skill',
      function(page)
        skills.why(page:server(), names_meant(page)[1])
      end,
    },
    d = { 'Disable', switch('disable'), modes = ROWS },
    e = { 'Enable', switch('enable'), modes = ROWS },
    m = { 'Hide from the model', switch('hide'), modes = ROWS },
    c = { 'Choose a cure', choose_cure },
    u = { 'Undo the last change', with_server(changes.undo) },
    U = { 'Unify', with_server(changes.unify) },
    o = { 'Make a new skill', with_server(changes.new) },
    a = { 'Narrow to one agent', choose_agent },
    s = { 'Search', search },
    [']]'] = { 'Next section', to_heading(1) },
    ['[['] = { 'Previous section', to_heading(-1) },
    ['g?'] = {
      'Help',
      function()
        vim.cmd.help('skillsight-overview')
      end,
    },
  },
  help = 'g? help  K why  d disable  e enable  c cure  u undo  s search  a agent  q close',
}
