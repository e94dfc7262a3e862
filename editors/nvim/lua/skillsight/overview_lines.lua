-- The overview as lines: the listings' bars, the cures, the table, doubles and overlaps.

local markup = require('skillsight.markup')
local rows = require('skillsight.overview_rows')

local SHADES = { '█', '▓', '▒', '░' }
local DOUBLES = { drifted = 'copies differ', plugin = 'also in a plugin', equal = 'equal folders' }
local WIDEST_BAR, WIDEST_RULE = 50, 80

local cells, number, prose = vim.fn.strdisplaywidth, markup.number, markup.prose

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

--- On one line or, where that would wrap in the middle of a number, on a line for each part.
local function legend(host, width)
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
  local joined = table.concat(parts, ' · ')
  return vim.tbl_map(function(text)
    return { { '  ' }, { text, 'Dim' }, host = host.id }
  end, cells(joined) + 2 <= width and { joined } or parts)
end

local function listings(status, width, is_narrowed)
  local lines = {}
  for _, host in ipairs(status.hosts) do
    local wanted, budget = host.wantedCharacters, host.listingBudget
    local size = wanted and number(wanted) .. ' characters, no known budget'
      or 'its listing is not known'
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
    if host.fillers[1] and (budget or is_narrowed) then
      vim.list_extend(lines, legend(host, width))
    end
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

local function doubles(status, is_shown, width)
  local lines = {}
  for _, double in ipairs(status.duplicates) do
    local name = double.copies[1].name
    if is_shown[name] or is_shown[double.copies[2].name] then
      local kind =
        { '  ' .. DOUBLES[double.kind] .. ':', double.kind ~= 'equal' and 'Warning' or nil }
      local line = { { double.name }, kind, name = name, cures = double.cures }
      table.insert(lines, line)
      local filled = cells(double.name .. kind[1])
      for _, copy in ipairs(double.copies) do
        filled = filled + 1 + cells(copy.origin)
        if filled > width then -- Neovim would wrap it at a dot or a slash.
          line, filled = { { ' ' }, name = name, cures = double.cures }, 2 + cells(copy.origin)
          table.insert(lines, line)
        end
        vim.list_extend(line, { { ' ' }, { copy.origin, 'Link', uri = copy.uri } })
      end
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
  local in_roots, for_others = {}, {}
  for _, skill in ipairs(skills) do
    is_shown[skill.name] = true
    table.insert(skill.level == 'published' and for_others or in_roots, skill)
  end
  local lines = { prose('', status.summary, 'Strong') }
  for _, problem in ipairs(status.problems) do
    table.insert(lines, prose('', problem, 'Warning'))
  end
  local found = words ~= '' and ('%d of %d match “%s”'):format(#skills, #status.skills, words)
  for _, section in ipairs({
    { 'What the model is shown', listings(status, width, page.host ~= nil) },
    { 'What would help most', cures(status) },
    { 'Skills', rows.in_agents(status, in_roots, width, found), found },
    { 'Published', rows.published(for_others) },
    { 'Doubles', doubles(status, is_shown, width) },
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
