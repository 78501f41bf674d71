-- Makes a slip, mends it, asks about names, formats, renames and saves. Prints what it saw, as JSON.
local patience = 60000
local seen = {}

local function wait_for(what, condition)
  assert(vim.wait(patience, condition, 10), "waited in vain for " .. what)
end

local function ask(method, quotation, parameters)
  vim.fn.search("\\V" .. quotation, "cwe")
  local position = vim.lsp.util.make_position_params(0, "utf-16")
  local _, answer = next(vim.lsp.buf_request_sync(0, method, vim.tbl_extend("force", position, parameters or {}), patience))
  return assert(answer.result, vim.inspect(answer))
end

local function type_last_line(text)
  vim.api.nvim_buf_set_lines(0, -2, -1, true, { text })
end

local function line_at(row)
  return vim.api.nvim_buf_get_lines(0, row, row + 1, true)[1]
end

wait_for("the server", function() return next((vim.lsp.get_clients or vim.lsp.buf_get_clients)()) ~= nil end)

vim.fn.append("$", '<ring garden>: send(actor, "😀 {dinner_bel.name}")')
wait_for("an error", function() return #vim.diagnostic.get(0) > 0 end)
local problem = vim.diagnostic.get(0)[1]
seen.error = { line_at(problem.lnum):sub(problem.col + 1, problem.end_col), problem.message }

type_last_line('<ring b:bell>: send(actor, "😀 {b.}')
seen.completions = vim.tbl_map(function(item) return item.label end, ask("textDocument/completion", "{b.}").items)
seen.hover = ask("textDocument/hover", "is bell").contents.value
type_last_line("")
seen.definitions = vim.tbl_map(function(place) return line_at(place.range.start.line) end, ask("textDocument/definition", "<ring"))

type_last_line('  <ring garden>:send( actor,"😀 {dinner_bell.name}" )')
local buffer = vim.api.nvim_get_current_buf()
vim.lsp.util.apply_text_edits(ask("textDocument/formatting", "<ring", { options = { tabSize = 2, insertSpaces = true } }), buffer, "utf-16")
wait_for("no errors", function() return #vim.diagnostic.get(0) == 0 end)
vim.lsp.util.apply_workspace_edit(ask("textDocument/rename", "😀 {dinner", { newName = "gong" }), "utf-16")
vim.cmd("silent write")
io.stdout:write(vim.json.encode(seen))
