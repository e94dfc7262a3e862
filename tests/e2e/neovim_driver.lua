-- Runs inside Neovim, and answers the test's lines of JSON. It stands in for the user's `vim.ui`.

vim.opt.runtimepath:append(vim.env.PLUGIN)
vim.cmd.runtime('plugin/skillsight.lua')
vim.o.completeopt = 'menuone,noselect'

_G.messages, _G.events = {}, {}

function vim.notify(message)
  table.insert(messages, message)
end

function vim.ui.input(options, done)
  _G.question = { prompt = options.prompt, done = done }
end

function vim.ui.select(items, options, done)
  _G.question = {
    prompt = options.prompt,
    labels = vim.tbl_map(options.format_item or tostring, items),
    done = function(index)
      done(items[index], index)
    end,
  }
end

vim.api.nvim_create_autocmd('User', {
  pattern = 'SkillsightListingChanged',
  callback = function(event)
    table.insert(events, event.data)
  end,
})

--- The text of every window in sight, floating ones too.
function _G.screen()
  return vim
    .iter(vim.api.nvim_tabpage_list_wins(0))
    :map(function(window)
      local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
      return table.concat(lines, '\n')
    end)
    :join('\n')
end

local channel

local function serve(request, deadline)
  local ok, value = pcall(function()
    return assert(loadstring(request.code))(unpack(request.arguments))
  end)
  if ok and request.wait and not value then
    if vim.uv.now() < deadline then
      return vim.defer_fn(function()
        serve(request, deadline)
      end, 20)
    end
    ok, value = false, 'It never came true.'
  end
  local state = not ok and vim.inspect({ value, messages, _G.question, screen() })
  vim.fn.chansend(channel, vim.json.encode({ value = value, failure = state }) .. '\n')
end

local partial = ''
channel = vim.fn.stdioopen({
  on_stdin = function(_, lines)
    lines[1] = partial .. lines[1]
    partial = table.remove(lines)
    for _, line in ipairs(lines) do
      vim.schedule(function()
        serve(vim.json.decode(line), vim.uv.now() + 60000)
      end)
    end
  end,
})
