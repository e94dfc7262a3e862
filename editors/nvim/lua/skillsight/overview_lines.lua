-- The overview as lines: the listings' bars, the cures, the table, doubles and overlaps.

local markup = require('skillsight.markup')

local HEALTH = { error = 'Error', warning = 'Warning', fine = 'Fine', off = 'Dim' }
local SIGNS = { error = '✗', warning = '!', fine = '✓', off = '-' }
local SHADES = { '█', '▓', '▒', '░' }
local DOUBLES = { drifted = 'copies differ', plugin = 'also in a plugin', equal = 'equal folders' }
local WIDEST_BAR, WIDEST_NAME, NARROWEST_NAME = 50, 40, 20
local WIDEST_RULE = 80

local cells = vim.fn.strdisplaywidth

local function number(value)
  return (('%d'):format(value):reverse():gsub('(%d%d%d)', '%1,'):reverse():gsub('^,', ''))
end

local function padding(text, width)
  return { (' '):rep(math.max(1, width - cells(text))) }
end

local function prose(indent, text, highlight, fields)
  local chunks = vim.list_extend({ { indent } }, markup.quoted(text, highlight))
  return vim.tbl_extend('force', chunks, fields or {})
end

local function shade(place)
  return SHADES[math.min(place, #SHADES)]
end

--- The brackets stand for the budget. What does not fit lies beyond them.
local function bar(host, width)
  local scale = width / math.max(host.wantedCharacters, host.listingBudget)
  local blocks, filled = {}, 0
  for place, filler in ipairs(host.fillers) do
    filled = filled + filler.characters
    for at = #blocks + 1, math.min(width, math.ceil(filled * scale)) do
      blocks[at] = shade(place)
    end
  end
  local edge = math.max(1, math.floor(host.listingBudget * scale + 0.5))
  return {
    { '  [' },
    { table.concat(blocks, '', 1, math.min(edge, #blocks)), 'Bar' },
    { ('·'):rep(edge - #blocks), 'Dim' },
    { ']' },
    { table.concat(blocks, '', edge + 1), 'Warning' },
    host = host.id,
  }
end

local function legend(host)
  local parts, named = {}, #host.fillers > #SHADES and #SHADES - 1 or #SHADES
  for place, filler in ipairs(vim.list_slice(host.fillers, 1, named)) do
    local label = filler.kind == 'plugin' and 'plugin ' .. filler.label or filler.label
    local sign = host.listingBudget and shade(place) .. ' ' or ''
    parts[place] = ('%s%s %s'):format(sign, label, number(filler.characters))
  end
  if #host.fillers > named then
    local sign = host.listingBudget and shade(#SHADES) .. ' ' or ''
    table.insert(parts, ('%s%d more'):format(sign, #host.fillers - named))
  end
  return { { '  ' }, { table.concat(parts, ' · '), 'Dim' }, host = host.id }
end

local function listings(status, width, is_narrowed)
  local lines = {}
  for _, host in ipairs(status.hosts) do
    local wanted, budget = host.wantedCharacters, host.listingBudget
    local size = wanted and number(wanted) .. ' characters, no budget' or 'its listing is not known'
    local is_over = wanted and budget and wanted > budget
    if wanted and budget then
      size = ('%s of %s characters, %.0f%%'):format(
        number(wanted),
        number(budget),
        100 * wanted / budget
      )
    end
    table.insert(lines, {
      { host.label, 'Strong' },
      { ('  %s loaded · '):format(number(host.loaded)) },
      { size, is_over and 'Warning' or nil },
      host = host.id,
      id = 'agent ' .. host.id,
    })
    lines[#lines + 1] = wanted and budget and bar(host, math.min(width - 4, WIDEST_BAR)) or nil
    lines[#lines + 1] = host.fillers[1] and (budget or is_narrowed) and legend(host) or nil
    for _, note in ipairs((is_over or is_narrowed) and host.notes or {}) do
      table.insert(lines, prose('  ', note, 'Dim'))
    end
  end
  return lines
end

local function cures(status)
  local lines = {}
  for _, cure in ipairs(status.cures) do
    local title = { markup.plain(cure.title), cure.operation and 'Link' or 'Strong' }
    table.insert(lines, { title, cure = cure, id = 'cure ' .. cure.title })
    table.insert(lines, prose('  ', cure.reason, 'Dim', { cure = cure }))
  end
  return lines
end

local function used(skill)
  local last = skill.lastUsed and ' ' .. skill.lastUsed:sub(1, 10) or ''
  return not skill.uses and '?' or skill.uses == 0 and 'never' or number(skill.uses) .. '×' .. last
end

local function worst_label(status, skill)
  for _, host in ipairs(status.hosts) do
    if skill.hosts[host.id].health == skill.health then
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
  return skill
    and ('%s%s. %s'):format(skill.label:sub(1, 1):upper(), skill.label:sub(2), skill.reason)
end

local function skill_table(status, skills, width)
  if not skills[1] then
    return { prose('', status.skills[1] and 'None matches.' or 'There are none. `o` makes one.') }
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

local function doubles(status, is_shown)
  local lines = {}
  for _, double in ipairs(status.duplicates) do
    local name = double.copies[1].name
    if is_shown[name] or is_shown[double.copies[2].name] then
      local kind =
        { '  ' .. DOUBLES[double.kind] .. ':', double.kind ~= 'equal' and 'Warning' or nil }
      local line = { { double.name }, kind, name = name, cures = double.cures }
      for _, copy in ipairs(double.copies) do
        vim.list_extend(line, { { ' ' }, { copy.origin, 'Link', uri = copy.uri } })
      end
      table.insert(lines, line)
    end
  end
  return lines
end

local function overlaps(status, is_shown)
  local lines = {}
  for _, overlap in ipairs(status.overlaps) do
    local names, uris = overlap.names, overlap.uris
    if is_shown[names[1]] or is_shown[names[2]] then
      table.insert(lines, {
        { ('%3.0f%%  '):format(overlap.similarity * 100) },
        { names[1], 'Link', uri = uris[1] },
        { ' and ' },
        { names[2], 'Link', uri = uris[2] },
      })
    end
  end
  local note =
    'Their descriptions give a model little to choose by. That is no forecast of its pick.'
  lines[#lines + 1] = lines[1] and prose('', note, 'Dim') or nil
  return lines
end

local function matching(skills, words)
  return vim.tbl_filter(function(skill)
    local text = vim.fn.tolower(
      table.concat({ skill.name, skill.origin, skill.label, skill.description }, ' ')
    )
    return vim.iter(vim.gsplit(vim.fn.tolower(words), '%s+')):all(function(word)
      return text:find(word, 1, true)
    end)
  end, skills)
end

--- @return skillsight.Line[]
return function(page, width)
  local status, words = page.answer, page.words or ''
  local skills, is_shown = words == '' and status.skills or matching(status.skills, words), {}
  for _, skill in ipairs(skills) do
    is_shown[skill.name] = true
  end
  local lines = { prose('', status.summary, 'Strong') }
  for _, problem in ipairs(status.problems) do
    table.insert(lines, prose('', problem, 'Warning'))
  end
  local found = words ~= '' and ('%d of %d match “%s”'):format(#skills, #status.skills, words)
  for _, section in ipairs({
    { 'What the model is shown', listings(status, width, page.host ~= nil) },
    { 'What would help most', cures(status) },
    { 'Skills', skill_table(status, skills, width), found },
    { 'Doubles', doubles(status, is_shown) },
    { 'Overlaps', overlaps(status, is_shown) },
  }) do
    local title, body, remark = unpack(section)
    if body[1] then
      remark = remark and '  ' .. remark or ''
      local rule = ('─'):rep(math.min(width, WIDEST_RULE) - cells(title .. remark) - 1)
      local heading = { { title, 'Title' }, { remark .. ' ' }, { rule, 'Dim' } }
      heading.id, heading.is_heading = title, true
      vim.list_extend(vim.list_extend(lines, { {}, heading }), body)
    end
  end
  return vim.list_extend(
    lines,
    status.grounds ~= '' and { {}, prose('', status.grounds, 'Dim') } or {}
  )
end
