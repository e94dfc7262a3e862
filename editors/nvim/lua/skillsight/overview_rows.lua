-- The overview's rows of skills.

local markup = require('skillsight.markup')

local M = {}

local HEALTH = { error = 'Error', warning = 'Warning', fine = 'Fine', off = 'Dim' }
local SIGNS = { error = '✗', warning = '!', fine = '✓', off = '-' }
local WIDEST_NAME, NARROWEST_NAME = 40, 20

local cells, number, prose = vim.fn.strdisplaywidth, markup.number, markup.prose

local function padding(text, width)
  return { (' '):rep(math.max(1, width - cells(text))) }
end

local function used(skill)
  local last = skill.lastUsed and ' ' .. skill.lastUsed:sub(1, 10) or ''
  return not skill.uses and '?' or skill.uses == 0 and 'never' or number(skill.uses) .. '×' .. last
end

--- That of an agent which the row's headline names, so that the two agree.
local function worst_label(status, skill)
  for _, host in ipairs(status.hosts) do
    if skill.label:find(host.label, 1, true) then
      return skill.hosts[host.id].label
    end
  end
  return markup.plain(skill.label)
end

--- A column for each agent or, where those do not fit, one for the worst verdict.
local function columns_for(status, skills, width)
  local function column(title, cell)
    local widest = cells(title)
    for _, skill in ipairs(skills) do
      widest = math.max(widest, cells(cell(skill)[1]))
    end
    return { title = title, cell = cell, width = widest + 2 }
  end
  local name = column('Skill', function(skill)
    return { skill.name, uri = skill.uri }
  end)
  name.width = math.min(name.width, WIDEST_NAME)
  local columns, room = { name }, width - 2
  for _, host in ipairs(status.hosts) do
    table.insert(
      columns,
      column(host.label, function(skill)
        local verdict = skill.hosts[host.id]
        return { verdict.label, HEALTH[verdict.health] }
      end)
    )
    room = room - columns[#columns].width
  end
  if room < math.min(name.width, NARROWEST_NAME) then
    columns = {
      name,
      column('Verdict', function(skill)
        return { worst_label(status, skill), HEALTH[skill.health] }
      end),
    }
    room = width - 2 - columns[2].width
  end
  name.width = math.min(name.width, math.max(room + 2, NARROWEST_NAME / 2))
  local use = column('Used', function(skill)
    return { used(skill), (skill.uses or 0) == 0 and 'Dim' or nil }
  end)
  local is_known = vim.iter(status.hosts):any(function(host)
    return host.countsUse
  end)
  columns[#columns + 1] = is_known and room - name.width >= use.width - 2 and use or nil
  return columns
end

local function shortened(text, width)
  while cells(text) > width do
    text = vim.fn.strcharpart(text, 0, math.min(width, vim.fn.strchars(text) - 1) - 1) .. '…'
  end
  return text
end

local function row(sign, columns, cell_of)
  local line = { sign }
  for place, column in ipairs(columns) do
    local cell = cell_of(column)
    cell[1] = shortened(cell[1], column.width - 2)
    table.insert(line, cell)
    line[#line + 1] = place < #columns and padding(cell[1], column.width) or nil
  end
  return line
end

local function trouble(skill)
  if not skill or skill.reason:find(skill.label, 1, true) then
    return skill and skill.reason
  end
  return ('%s%s. %s'):format(skill.label:sub(1, 1):upper(), skill.label:sub(2), skill.reason)
end

function M.in_agents(status, skills, width, is_search)
  if not skills[1] then
    return { prose('', is_search and 'None matches.' or 'Your agents have none. `o` makes one.') }
  end
  local columns = columns_for(status, skills, width)
  local lines =
    { row({ '  ' }, columns, function(column)
      return { column.title, 'Strong' }
    end) }
  for place, skill in ipairs(skills) do
    local fields = { name = skill.name, cures = skill.cures }
    local line = row({ SIGNS[skill.health] .. ' ', HEALTH[skill.health] }, columns, function(column)
      return column.cell(skill)
    end)
    table.insert(lines, vim.tbl_extend('force', line, fields, { id = 'skill ' .. skill.name }))
    if skill.attention and trouble(skill) ~= trouble(skills[place - 1]) then
      table.insert(lines, prose('    ', trouble(skill), 'Dim', fields))
    end
  end
  return lines
end

--- No agent has these until they are installed, so they get no columns.
function M.published(skills)
  return vim.tbl_map(function(skill)
    local health = HEALTH[skill.health]
    local line = { { SIGNS[skill.health] .. ' ', health }, { skill.name, uri = skill.uri } }
    vim.list_extend(line, { { '  ' }, { markup.plain(skill.label), health } })
    vim.list_extend(line, skill.attention and prose('  ', skill.reason, 'Dim') or {})
    line.id, line.name, line.cures = 'skill ' .. skill.name, skill.name, skill.cures
    return line
  end, skills)
end

return M
