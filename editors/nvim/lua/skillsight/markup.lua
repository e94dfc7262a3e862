-- The server quotes names and paths in backticks, and writes a page in a little Markdown.
-- Here both become text without those signs.

local M = {}

--- @class skillsight.Chunk
--- @field [1] string the text
--- @field [2] string? its highlight, without the prefix `Skillsight`
--- @field uri string? the file that it links to

--- What is quoted at `at`, and where the text goes on. Nothing if those backticks never close.
local function code_at(text, at)
  local fence = text:match('^`+', at)
  local first, last = text:find('%f[`]' .. fence .. '%f[^`]', at + #fence)
  local code = first and text:sub(at + #fence, first - 1)
  if code and not code:find('\n') then
    return code:match('^ (.+) $') or code, last + 1
  end
end

--- @return skillsight.Chunk[]
function M.quoted(text, highlight)
  local chunks, from, at = {}, 1, text:find('`')
  while at do
    local code, after = code_at(text, at)
    if code then
      vim.list_extend(
        chunks,
        { { text:sub(from, at - 1), highlight }, { code, 'Code', is_code = true } }
      )
      from = after
    end
    at = text:find('`', after or text:match('^`+()', at))
  end
  table.insert(chunks, { text:sub(from), highlight })
  return chunks
end

--- A line of a page, with further `fields`.
function M.prose(indent, text, highlight, fields)
  local chunks = vim.list_extend({ { indent } }, M.quoted(text, highlight))
  return vim.tbl_extend('force', chunks, fields or {})
end

--- With commas between the thousands.
function M.number(value)
  return (('%d'):format(value):reverse():gsub('(%d%d%d)', '%1,'):reverse():gsub('^,', ''))
end

--- For messages and prompts, which have no highlights.
function M.plain(text)
  local parts = vim.tbl_map(function(chunk)
    return chunk.is_code and ('“%s”'):format(chunk[1]) or chunk[1]
  end, M.quoted(text))
  return table.concat(parts)
end

--- A preview or a report. The lines of a diff are a file's own, so their backticks stay.
function M.plain_report(text)
  local in_diff = false
  return (
    text:gsub('[^\n]+', function(line)
      in_diff = vim.startswith(line, '@@') or in_diff and line:find('^[-+ \\]') ~= nil
      return in_diff and line or M.plain(line)
    end)
  )
end

--- One line of Markdown: headings, quotes, bold, links, code and escapes.
--- @return skillsight.Chunk[]
function M.markdown(line)
  local chunks, is_bold, link_start = {}, false, nil
  local base = line:find('^#+ ') and 'Title' or line:find('^> ') and 'Warning' or nil
  local at = base and line:match('^%S+ ()') or 1
  while at <= #line do
    local uri, after_link = line:match('^%]%((%S-)%)()', at)
    local code, after_code
    if line:find('^`', at) then
      code, after_code = code_at(line, at)
    end
    if code then
      table.insert(chunks, { code, 'Code' })
      at = after_code
    elseif line:find('^%*%*', at) then
      is_bold, at = not is_bold, at + 2
    elseif line:find('^%[', at) then
      link_start, at = #chunks + 1, at + 1
    elseif uri and link_start then
      for index = link_start, #chunks do
        chunks[index] = { chunks[index][1], 'Link', uri = uri }
      end
      link_start, at = nil, after_link
    else
      local text, after = line:match('^\\(%p)()', at)
      if not text then
        text, after = line:match('^(.[^\\`*%[%]]*)()', at)
      end
      table.insert(chunks, { text, is_bold and 'Strong' or base })
      at = after
    end
  end
  return chunks
end

return M
