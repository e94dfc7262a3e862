-- Read-only buffers that no file stands behind.

local markup = require('skillsight.markup')

local M = {}

local function lines_of(text)
  return vim.split(text, '\r?\n')
end

local function change(buffer, edit)
  vim.bo[buffer].readonly, vim.bo[buffer].modifiable = false, true
  edit()
  vim.bo[buffer].readonly, vim.bo[buffer].modifiable = true, false
  vim.bo[buffer].modified = false
end

function M.fill(buffer, text, buftype)
  local options = vim.bo[buffer]
  options.buftype, options.swapfile, options.modeline = buftype or 'nofile', false, false
  change(buffer, function()
    vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines_of(text))
  end)
end

--- A window whose cursor is on the last line follows the text.
function M.append(buffer, text)
  local last = vim.api.nvim_buf_line_count(buffer)
  local following = vim.tbl_filter(function(window)
    return vim.api.nvim_win_get_cursor(window)[1] == last
  end, vim.fn.win_findbuf(buffer))
  change(buffer, function()
    local tail = vim.api.nvim_buf_get_lines(buffer, -2, -1, true)[1]
    vim.api.nvim_buf_set_lines(buffer, -2, -1, true, lines_of(tail .. text))
  end)
  for _, window in ipairs(following) do
    vim.api.nvim_win_set_cursor(window, { vim.api.nvim_buf_line_count(buffer), 0 })
  end
end

--- Show `text` in a split that `q` closes. The same name gives the same buffer.
function M.report(name, text, filetype)
  local buffer = vim.fn.bufadd('skillsight-report://' .. name)
  vim.bo[buffer].buftype, vim.bo[buffer].swapfile = 'nofile', false
  vim.fn.bufload(buffer)
  M.fill(buffer, filetype == 'markdown' and text or markup.plain_report(text))
  vim.keymap.set('n', 'q', '<C-w>c', { buffer = buffer, desc = 'Close' })
  if vim.fn.win_gotoid(vim.fn.bufwinid(buffer)) == 0 then
    vim.api.nvim_open_win(buffer, true, { split = 'below' })
  end
  if vim.bo[buffer].filetype ~= filetype then
    vim.bo[buffer].filetype = filetype
  end
  vim.wo[0][0].linebreak, vim.wo[0][0].breakindent = true, true
  vim.wo[0][0].breakindentopt, vim.bo[buffer].formatlistpat = 'list:-1', [[^  \l[a-z ]\{7} ]]
  vim.cmd.redraw()
  return buffer
end

return M
