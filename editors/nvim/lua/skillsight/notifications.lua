-- What the server says unasked.

local servers = require('skillsight.server')
local task = require('skillsight.task')

local function hearing(listener)
  return function(_, params)
    listener(servers.without_nulls(params))
  end
end

local function emit(pattern, data)
  vim.api.nvim_exec_autocmds('User', { pattern = pattern, data = data, modeline = false })
end

local function is_anothers(uri, client_id)
  local buffer = vim.uri_to_bufnr(uri)
  local attached = vim.lsp.get_clients({ name = 'skillsight', bufnr = buffer })
  return #attached > 0 and not vim.lsp.buf_is_attached(buffer, client_id)
end

return {
  ['skillsight/listingChanged'] = hearing(function(change)
    emit('SkillsightListingChanged', change)
  end),

  ['skillsight/workspaceChanged'] = function(_, _, context)
    task.start(function()
      require('skillsight.files').refresh(servers.of(context.client_id))
    end)
    require('skillsight.pages').changed(context.client_id)
  end,

  ['skillsight/runUpdated'] = hearing(function(update)
    require('skillsight.output').updated(update)
    emit('SkillsightRunUpdated', update)
  end),

  ['skillsight/catalogSynced'] = hearing(function(synced)
    if synced.failure then
      task.say(synced.status .. ' ' .. synced.failure, vim.log.levels.WARN)
    end
  end),

  -- The server knows only the saved text of a buffer that it is not attached to.
  ['textDocument/rename'] = function(failure, edit, context)
    for _, change in ipairs(edit and edit.documentChanges or {}) do
      local buffer = change.textDocument and vim.uri_to_bufnr(change.textDocument.uri)
      local is_unseen = buffer and not vim.lsp.buf_is_attached(buffer, context.client_id)
      if is_unseen and vim.bo[buffer].modified then
        return task.say('Save ' .. vim.fn.bufname(buffer) .. ' first.', vim.log.levels.ERROR)
      end
    end
    vim.lsp.handlers[context.method](failure, edit, context)
  end,

  ['textDocument/publishDiagnostics'] = function(failure, params, context)
    if #params.diagnostics == 0 or not is_anothers(params.uri, context.client_id) then
      vim.lsp.handlers[context.method](failure, params, context)
    end
  end,
}
